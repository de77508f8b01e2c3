// `analyzer fleet --cache` reads only what has changed, and never changes the result.
#include "fleet/logs.hpp"
#include "support/faulty.hpp"

namespace fleet_cache_test {
namespace {

struct Cached : Logs {
  // Checks that a pass with the cache gives the same output as a pass without it.
  void check_pass(const std::string& before = "") const {
    const std::string command = before + " analyzer fleet logs --format=json";
    BOOST_TEST(run(command + " --cache=cache").out == run(command).out);
  }

  void add_faulty(int files) const {
    for (int i = 0; i < files; ++i) write(fmt::format("logs/{}/log", i), "faulty\n1234567890\n");
  }

  // Returns the inputs that were not served from the cache. The plugin throws at `step`, so each
  // input that reaches it shows up as an error.
  std::string read_anew(const std::string& step, int code) const {
    return rows("errors", "input", code,
                Faulty::with(step + " throw") + "fleet logs --cache=cache");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(fleet_cache, Cached)

BOOST_AUTO_TEST_CASE(a_second_pass_reads_only_what_is_new_or_changed) {
  add_faulty(4);
  quiet(Faulty::with("") + "fleet logs --cache=cache");
  BOOST_TEST(read_anew("probe", 0) == "");
  BOOST_TEST(read_anew("parse", 0) == "");
  out("cp -r logs/0 logs/new; sleep 0.02; cp -p logs/1/log old; sed -i s/9/8/ logs/1/log; touch -r "
      "old logs/1/log");
  BOOST_TEST(read_anew("parse", 1) == "logs/1/log;logs/new/log;");
  // A plugin's fault may not recur, so it is not cached.
  BOOST_TEST(rows("errors", "input", 0, Faulty::with("") + "fleet logs --cache=cache") == "");
}

BOOST_AUTO_TEST_CASE(every_change_shows) {
  add_samples();
  check_pass();
  for (const char* change :
       {"true", "rm $(find logs/jobstore/stats -type f | sort | head -n 3)",
        "truncate -s 5000 logs/trace.json", "mv logs/ducc/ducc_home home", "rm logs/*.zst",
        "mkdir logs/p", "tar xf $HCCL -C logs/p", "rm -r logs/p/*/*_41003_*",
        "ln -s ../gone logs/link", "cp $SPARK gone", "echo junk > gone", "ln -s .. logs/p/up"}) {
    out(std::string("sleep 0.02; ") + change);
    BOOST_TEST_CONTEXT(change) { check_pass(); }
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_is_known_by_its_neighbours_is_looked_at_again) {
  out("python3 $SOURCE/tests/bench/grow_hccl.py --events 1 --ranks 8 --layers 1 made; echo x > "
      "logs/notes;"
      "cp $(find made -name communication_group.json) logs");
  check_pass();
  out("cp $(find made -name 'cluster_comm*') logs");
  check_pass();
}

BOOST_AUTO_TEST_CASE(a_link_is_still_known_after_the_folder_has_moved) {
  trace("first", 1);
  quiet("cd logs; ln -s first latest; analyzer fleet . --cache=../cache; mv ../logs ../moved");
  BOOST_TEST(has(quiet("cd moved; analyzer fleet . --cache=../cache"), "1 run of"));
}

BOOST_AUTO_TEST_CASE(a_file_that_a_plugin_looks_for_elsewhere_counts_too) {
  out("cp -r $DUCC/logs/4021 logs; mkdir home");
  const std::string command = "DUCC_HOME=home analyzer fleet logs --cache=cache";
  BOOST_TEST(rows("runs", "outcome", 0, command) == "unknown;");
  out("cp -r $DUCC/ducc_home/* home");
  BOOST_TEST(rows("runs", "outcome", 0, command) == "failed;");
}

BOOST_AUTO_TEST_CASE(a_killed_pass_resumes) {
  for (const char* name : {"a/good", "b/good", "c/bad", "d/good"})
    write(std::string("logs/") + name, "faulty\n1234567890\n");
  // The pass caches the first two inputs, and then hangs on the third.
  out(Faulty::with("parse hang") +
      "fleet logs -j1 --cache=cache > /dev/null & pass=$!\n"
      "until [[ $(grep -ao logs/b/good cache | wc -l) -ge 5 ]]; do sleep 0.02; done\n"
      "analyzer fleet logs --cache=cache 2> second; kill -9 $pass; wait $pass; true");
  BOOST_TEST(has(read("second"), "in use by another pass"));
  BOOST_TEST(
      rows("runs", "run", 1, "cp cache copy;" + Faulty::with("mute") + "fleet logs --cache=copy") ==
      "logs/a/good;logs/b/good;");
  BOOST_TEST(rows("runs", "run", 0, Faulty::with("") + "fleet logs --cache=cache") ==
             "logs/a/good;logs/b/good;logs/c/bad;logs/d/good;");
}

BOOST_AUTO_TEST_CASE(a_cache_that_is_cut_off_or_damaged_anywhere_gives_the_same) {
  for (const char* name : {"a", "b", "c"}) trace(name, 10, 3);
  const std::string command = "analyzer fleet logs --format=json --cache=cache";
  const std::string whole = quiet(command);
  const std::string cache = read("cache");
  for (std::size_t at = 7; at < cache.size(); at += cache.size() / 9) {
    write("cache", cache.substr(0, at));
    BOOST_TEST(out(command) == whole);
    BOOST_TEST(quiet(command) == whole);
    if (at == 7) continue;
    write("cache", std::string(cache).replace(at, 1, 1, static_cast<char>(~cache[at])));
    BOOST_TEST(has(err(0, command + " > result"), "cut off or damaged here"));
    BOOST_TEST(read("result") == whole);
  }
}

BOOST_AUTO_TEST_CASE(it_does_not_grow_with_the_passes) {
  for (const char* name : {"a", "b", "c"}) trace(name, 1);
  quiet("cp -r logs other; analyzer fleet logs other --cache=cache");
  const std::size_t first = read("cache").size();
  quiet(
      "for i in 1 2 3 4 5 6; do sleep 0.02; touch logs/*; analyzer fleet logs --cache=cache; done");
  BOOST_TEST(read("cache").size() < first * 3 / 2);
  const std::string before = read("cache");
  quiet("analyzer fleet other --cache=cache");
  BOOST_TEST((read("cache") == before));
}

BOOST_AUTO_TEST_CASE(other_plugins_empty_it_and_no_other_file_is_taken_for_it) {
  add_samples();
  BOOST_TEST(rows("errors", "input", 0, "analyzer fleet logs --cache=logs/cache") == "");
  BOOST_TEST(
      has(err(0, "analyzer fleet logs --plugin=toil --cache=logs/cache"), "all is read again"));
  BOOST_TEST(has(err(2, "analyzer fleet logs --cache=logs/trace.json"), "is no cache"));
  BOOST_TEST(has(err(2, "analyzer fleet logs --cache=c.json -o c.json"), "the same file"));
  quiet("cmp $BIGSLICE logs/trace.json");
}

BOOST_AUTO_TEST_CASE(one_that_cannot_be_written_does_not_cost_the_report) {
  const std::string fleet = "analyzer fleet $SPARK $TOIL $BIGSLICE";
  const std::string report = quiet(fleet);
  for (const std::string& command :
       {fleet + " --cache=no/such/folder", "(ulimit -f 1; " + fleet + " --cache=full) | cat"}) {
    const Ran ran = run(command);
    BOOST_TEST(ran.code == 0);
    BOOST_TEST(ran.out == report);
    BOOST_TEST(has(ran.err, "the pass goes on without the cache"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace fleet_cache_test
