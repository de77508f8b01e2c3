// Job stores of each era, whole and damaged. The records here are synthetic.
#include <fmt/format.h>

#include "support/scratch.hpp"

namespace toil_store_test {
namespace {

std::string pickle(int protocol) {
  return file_bytes(
      fmt::format(SOURCE_DIR "/tests/fixtures/toil/config-protocol{}.pickle", protocol));
}

std::string worker(std::string_view job, std::string_view own = R"("time": "1", "jobs_run": 1)") {
  return fmt::format(R"({{"jobs": [{{"class_name": "A", {}}}], "workers": {{{}}}}})", job, own);
}

// It starts with a leader record, and settings of 0.5 cores.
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

BOOST_AUTO_TEST_CASE(the_jobs_of_a_scatter_share_a_label) {
  int number = 0;
  for (const char* type :
       {"CWLJob w.cwl.0._:8522f5e1-6dff", "CWLJob w.cwl.17._:8522f5e1-6dff",
        "CWLJob w.cwl.0._:a9114114-1951", "CWLJob w.cwl.s.1.2.bwa.cwl",
        "CWLJob w.cwl.s.0.3.bwa.cwl", "w.4.align.command", "w.5.align.command", "step.1"}) {
    write(fmt::format("s/stats/stats{}", ++number),
          fmt::format(R"({{"jobs": [{{"class_name": "{}", "time": 1}}]}})", type));
  }
  BOOST_TEST(cells("s --group-by=label", "groups", "1,4") ==
             "CWLJob w.cwl._:8522f5e1 2;CWLJob w.cwl.s.bwa.cwl 2;w.align.command 2;CWLJob "
             "w.cwl._:a9114114 1;step.1 1;");
}

BOOST_AUTO_TEST_CASE(new_means_read_in_a_flat_store_and_unfinished_in_a_box) {
  for (const char* counted :
       {"stats1.new", "a/9/stats2", "inbox/stats3", "archive/stats3", "archive/b/stats4"}) {
    write(std::string("s/stats/") + counted, worker(R"("time": 1)"));
  }
  for (const char* passed :
       {"inbox/stats5.new", "archive/c/stats6.new", "notes.txt", "old/stats7"}) {
    write(std::string("s/stats/") + passed, "{");
  }
  BOOST_TEST(rows("jobs", "2") == "stats1;stats2;stats3;stats4;");
  BOOST_TEST(err(0, "analyzer s") == "");
}

BOOST_AUTO_TEST_CASE(toil_5_has_default_cores_and_no_disk_or_start) {
  write("s/stats/stats1.new",
        worker(R"("time": "4", "clock": "0.5", "memory": "2048")",
               R"("time": "5", "logsToMaster": [{"text": "caf\udce9", "level": 20}])"));
  BOOST_TEST(rows("jobs", "3-10") == " 4.0 0.5 1.5 2048  0.5 ;");
  BOOST_TEST(rows("groups", "6,8,9") == " 4000000000 2000000000;");
  BOOST_TEST(rows("summary", "7-13") == "1 1 1 0 0 0.0 0;");
  BOOST_TEST(rows("messages", "1-3") == "stats1 20 caf\uFFFD;");
}

BOOST_AUTO_TEST_CASE(before_toil_8_1_only_a_worker_shows_a_failure) {
  write("s/stats/stats1", R"({"jobs": [], "workers": {"requested_cores": 2}})");
  write("s/files/shared/failed.log", "");
  BOOST_TEST(rows("workers", "2-9") == "0      2.0 true;");
  BOOST_TEST(rows("events", "1,6,7") == "worker  failed;");
  BOOST_TEST(rows("overview", "4,5") == "failed 1 worker failed;");
  BOOST_TEST(has(err(0, "analyzer s"), "no job records: workers failed"));
}

BOOST_AUTO_TEST_CASE(a_failed_attempt_counts_and_a_restart_adds_up) {
  write("s/stats/archive/stats1",
        worker(R"("start": "1798192142.284000001", "time": 2, "succeeded": "False")",
               R"("requested_cores": 1)"));
  write("s/stats/inbox/stats2", R"({"total_time": 2.5e0, "total_clock": 1})");
  out("touch s/files/shared/{failed,succeeded}.log");
  BOOST_TEST(rows("groups", "4-6") == "1 1 1798192142284000001;");
  BOOST_TEST(rows("overview", "4,7") == "succeeded 12500000000;");
}

BOOST_AUTO_TEST_CASE(figures_follow_toils_arithmetic) {
  int number = 0;
  for (const char* time : {"0.1", "0.1", "0.1", "0.1", "0.1", "0.3", "0.3", "0.3", "0.3", "0.3"}) {
    write(fmt::format("s/stats/stats{}", ++number),
          worker(fmt::format(R"("time": "{}", "clock": "0.2", "requested_cores": "1")", time)));
  }
  BOOST_TEST(rows("job_types", "3,4,16,33") == "2.0 0.3 0.0 5;");
  BOOST_TEST(rows("efficiency", "2-6") == "2.0 2.0 1.0 1.0 2.0;");
  BOOST_TEST(has(quiet("analyzer --format=classic s"), "\n (5 used more CPU than requested!)\n"));
}

BOOST_AUTO_TEST_CASE(pretty_units_change_at_their_edges) {
  for (const auto& [figures, cell] :
       {std::pair(R"("time": 119.9)", " 119s"), std::pair(R"("time": 120)", " 2m0s"),
        std::pair(R"("time": 7199)", " 119m59s"), std::pair(R"("time": 89999)", " 24h59m59s"),
        std::pair(R"("time": 90000)", " 1day1h0m0s"),
        std::pair(R"("time": 1209600)", " 2weeks0day0h0m0s"),
        std::pair(R"("memory": 1023.9)", " 1023Ki"), std::pair(R"("memory": 1048575)", " 1024.0Mi"),
        std::pair(R"("disk": 1099511627776)", " 1.0Ti"),
        std::pair(R"("requested_cores": 0.00001)", "Total Cores: 1e-05\n")}) {
    write("s/stats/stats1", worker(figures));
    BOOST_TEST(has(out("analyzer --plugin=toil --pretty s"), cell));
  }
}

BOOST_AUTO_TEST_CASE(raw_output_is_ascii) {
  write("s/stats/stats1", R"({"jobs": [{"class_name": "é🧬\"\t"}]})");
  BOOST_TEST(has(quiet("analyzer --plugin=toil --raw s"), R"("name": "\u00e9\ud83e\uddec\"\t",)"));
}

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
  BOOST_TEST(has(warnings, "stats5: the text is UTF-16"));
  BOOST_TEST(has(warnings, "start is -5, and stays unknown"));
  BOOST_TEST(rows("jobs", "3,4,5,8") == "  1.0 0;");
  BOOST_TEST(rows("overview", "3") == "false;");
}

BOOST_AUTO_TEST_CASE(a_store_without_jobs_or_leader_says_why) {
  BOOST_TEST(has(err(0, "analyzer s"), "--stats"));
  out("rm s/stats/*");
  write("s/stats/stats1", worker(R"("time": 1)"));
  BOOST_TEST(has(err(0, "analyzer s"), "s: the run is incomplete"));
  BOOST_TEST(has(err(0, "analyzer --plugin=toil --raw s 2>/dev/null | analyzer"),
                 "<stdin>: the run is incomplete"));
  BOOST_TEST(rows("summary", "5,6") == "0.0 0.0;");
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

BOOST_AUTO_TEST_CASE(every_pickle_protocol_gives_the_top_level_settings) {
  for (int protocol = 0; protocol <= 5; ++protocol) {
    write("s/files/shared/config.pickle", pickle(protocol));
    BOOST_TEST(rows("summary", "1-4") == "slurm 0.5 4294967296 ;");
    BOOST_TEST(has(out("analyzer s --format=json"), R"("retryCount": "-70000")"));
  }
}

BOOST_AUTO_TEST_CASE(a_pickle_is_never_run) {
  write("s/files/shared/config.pickle", "cos\nsystem\n(S'touch ran'\ntR(dS'defaultCores'\nI3\nsb.");
  BOOST_TEST(rows("summary", "2") == "3.0;");
  BOOST_TEST(quiet("ls") == "s\n");
}

BOOST_AUTO_TEST_CASE(any_cut_of_a_pickle_is_a_warning) {
  const std::string whole = pickle(4);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    write(fmt::format("cuts/{}/files/shared/config.pickle", size), whole.substr(0, size));
  }
  BOOST_TEST(out("analyzer cuts 2>&1 | grep -c 'config.pickle: byte [0-9]*: it is truncated'") ==
             std::to_string(whole.size()) + "\n");
}

BOOST_AUTO_TEST_CASE(without_settings_they_are_unknown_and_a_job_has_one_core) {
  write("s/stats/stats1", worker(R"("time": 3)"));
  BOOST_TEST(has(err(0, "rm -r s/files; analyzer s"), "config.pickle is missing"));
  BOOST_TEST(rows("summary", "1-4") == "   ;");
  BOOST_TEST(rows("jobs", "9") == "1.0;");
  BOOST_TEST(out("analyzer --format=classic s")
                 .starts_with("Batch System: unknown\nDefault Cores: unknown  Default Memory: "
                              "unknown\nMax Cores: unknown\n"));
  BOOST_TEST(has(out("analyzer --plugin=toil --raw s"), R"("max_cores": null,)"));
}

BOOST_AUTO_TEST_CASE(copies_of_stats_files_do_not_count) {
  out(R"sh(cp -r $TOIL c; for f in c/stats/*/*; do cp $f $f~; cp $f $f.bak; cp $f "$f (1)"; done)sh");
  BOOST_TEST(cells("c", "overview", "7-9") == cells("$TOIL", "overview", "7-9"));
  BOOST_TEST(has(err(0, "analyzer c"), "~: skipped a copy of a stats file"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace toil_store_test
