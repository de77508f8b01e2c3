// Synthetic job stores that are damaged, or that change while they are read.
#include <fmt/format.h>

#include "support/scratch.hpp"

namespace toil_store_test {
namespace {

std::string pickle(int protocol) {
  return file_bytes(
      fmt::format(SOURCE_DIR "/tests/fixtures/toil/config-protocol{}.pickle", protocol));
}

std::string worker(std::string_view job) {
  return fmt::format(
      R"({{"jobs": [{{"class_name": "A", {}}}], "workers": {{"time": "1", "jobs_run": 1}}}})", job);
}

// The store "s" starts with a leader's record, and a default of 0.5 cores.
struct Store : Scratch {
  Store() {
    write("s/files/shared/config.pickle", pickle(5));
    write("s/stats/stats" + std::string(32, '0'), R"({"total_time": "10", "total_clock": "1"})");
  }

  std::string rows(const std::string& report, const std::string& columns) const {
    return cells("s", report, columns);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(toil, Store)

BOOST_AUTO_TEST_CASE(damaged_files_are_named_and_the_rest_is_reported) {
  write(
      "s/stats/stats1",
      "\xef\xbb\xbf" + worker(R"("time": "-2", "disk": "None", "clock": 1, "start": -5)") + "\r\n");
  write("s/stats/stats2", worker(R"("time": 1)").substr(0, 45));
  write("s/stats/stats3", "");
  write("s/stats/stats4", "[1]");
  write("s/stats/stats5", "\xff\xfe{");
  const std::string warnings = err(0, "analyzer s");
  BOOST_TEST(
      has(warnings, "stats1: a figure is negative or no number: time is -2, and stays unknown"));
  BOOST_TEST(has(warnings, "disk is None"));
  BOOST_TEST(has(warnings, "stats2: line 1, byte 45: skipped a stats file: the JSON is truncated"));
  BOOST_TEST(has(warnings, "stats3: skipped a stats file: the file is empty"));
  BOOST_TEST(has(warnings, "stats4: skipped a stats file: it is no worker's or leader's record"));
  BOOST_TEST(has(warnings, "stats5: byte 0: the text must be UTF-8"));
  BOOST_TEST(has(warnings, "start is -5, and stays unknown"));
  BOOST_TEST(rows("jobs", "start time clock disk") == "  1.0 0;");
  BOOST_TEST(rows("overview", "complete") == "false;");
}

BOOST_AUTO_TEST_CASE(files_that_a_running_leader_moves_are_counted_once) {
  for (int i = 0; i < 1500; ++i) {
    write(fmt::format("s/stats/inbox/stats{}", i), worker(R"("time": 1)"));
  }
  write("leader.py",
        "import os, time\n"
        "for name in os.listdir('s/stats/inbox'):\n"
        "    os.rename('s/stats/inbox/' + name, 's/stats/archive/' + name)\n"
        "    time.sleep(0.0001)\n");
  BOOST_TEST(quiet("mkdir s/stats/archive; { python3 leader.py; touch done; } & while :; do"
                   "  analyzer s --report=summary --format=csv | tail -n 1 | cut -d, -f8; [ -e "
                   "done ] && break;"
                   "done | sort -u") == "1500\n");
}

BOOST_AUTO_TEST_CASE(any_cut_of_a_pickle_is_a_warning) {
  const std::string whole = pickle(4);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    write(fmt::format("cuts/{}/files/shared/config.pickle", size), whole.substr(0, size));
  }
  BOOST_TEST(out("analyzer cuts 2>&1 | grep -c 'config.pickle: byte [0-9]*: it is truncated'") ==
             std::to_string(whole.size()) + "\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace toil_store_test
