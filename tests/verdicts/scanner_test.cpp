// Each run under a folder is found once, by every command.
#include "plugins/hccl/profile.hpp"
#include "plugins/spark/log.hpp"

namespace verdicts_scanner_test {
namespace {

struct Collection : HcclProfile {
  void app(const std::string& path, const std::string& id, bool has_end = true) const {
    write(path, app_start(id, 1'800'000'000'000) +
                    (has_end ? event("ApplicationEnd", "'Timestamp':1800000009000") : ""));
  }

  // Writes a rank's profile into `folder`. `time` is the hour and minute of its capture.
  void rank_in(const std::string& folder, int number, const std::string& time) const {
    rank(number, {collective("a@7", {timing(1)})}, {collective("a-total@7", {link("0-0", 1, 1)})});
    out(fmt::format("mkdir -p {0}; mv p/* {0}/host_{1}_20270101{2}00000_ascend_pt", folder, number,
                    time));
  }

  // Returns the paths of the runs, and checks that `analyzer fleet` finds the same ones.
  std::string found(const std::string& inputs) const {
    std::string paths = cells(inputs, "overview", "run");
    BOOST_TEST(cells("fleet " + inputs, "runs", "run") == paths);
    return paths;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(scanner, Collection)

BOOST_AUTO_TEST_CASE(a_link_or_a_second_input_doubles_no_run) {
  app("d/runs/app", "a");
  out("ln -s runs/app d/latest; ln -s runs d/all");
  BOOST_TEST(found("d") == "d/runs/app;");
  BOOST_TEST(found("d d/runs d/latest") == "d/latest;");
}

BOOST_AUTO_TEST_CASE(a_trace_that_we_exported_counts_only_without_its_log) {
  for (const std::string sample : {"$BIGSLICE", "$DUCC", "$HCCL", "$SPARK", "$TOIL"}) {
    BOOST_TEST_INFO_SCOPE(sample);
    out("rm -rf d; mkdir d; cp -r " + sample + " d; analyzer d -o d/out.trace");
    BOOST_TEST(cells("d", "overview", "plugin") == cells(sample, "overview", "plugin"));
    BOOST_TEST(cells("fleet d", "runs", "plugin") == cells(sample, "overview", "plugin"));
    BOOST_TEST(has(err(0, "analyzer d"), "skipped d/out.trace: it is a trace that analyzer"));
    BOOST_TEST(found("d/out.trace") == "d/out.trace;");
  }
}

BOOST_AUTO_TEST_CASE(a_fleet_keeps_the_fuller_copy) {
  app("d/a.inprogress", "a", false);
  app("d/later/a", "a");
  app("d/other", "b");
  BOOST_TEST(cells("fleet d", "runs", "run") == "d/later/a;d/other;");
  out("analyzer fleet map d/a.inprogress -o 1.jsonl; analyzer fleet map d/later -o 2.jsonl");
  BOOST_TEST(cells("fleet merge 1.jsonl 2.jsonl", "runs", "run") == "d/later/a;");
}

BOOST_AUTO_TEST_CASE(a_run_inside_the_folder_of_another_is_found) {
  out("mkdir d; cp -r $TOIL d/store");
  app("d/store/spark/app", "a");
  BOOST_TEST(found("d") == "d/store;d/store/spark/app;");
}

BOOST_AUTO_TEST_CASE(ranks_are_joined_across_roles_and_not_across_captures) {
  for (const char* time : {"1000", "1005"}) {
    rank_in("d/prefill", 0, time);
    rank_in("d/decode", 1, time);
  }
  BOOST_TEST(cells("d", "overview", "resources") == "2;2;");
  BOOST_TEST(cells("fleet d", "runs", "tasks") == "2;2;");
  rank_in("e/one", 0, "1000");
  rank_in("e/two", 1, "1200");
  // The two ranks' operators began together, so their servers are merely in different time zones.
  BOOST_TEST(cells("e", "overview", "resources") == "2;");
  out(R"-(sed -i 's/(us)": *[0-9.]*/(us)":1800000000000000/' e/two/*/*/communication.json)-");
  BOOST_TEST(found("e") == "e/one;e/two;");
  out("mv e/one/* e/one/a_ascend_pt; mv e/two/* e/two/b_ascend_pt");
  BOOST_TEST(found("e") == "e/one;e/two;");
}

BOOST_AUTO_TEST_CASE(a_plugin_sees_behind_any_number_of_links) {
  out("cp -r $TOIL s; mkdir a b c; mv s/stats/* c; ln -s ../../a s/stats/a; ln -s ../b a/b;"
      "ln -s ../c b/c");
  BOOST_TEST(cells("s", "overview", "tasks") == cells("$TOIL", "overview", "tasks"));
}

BOOST_AUTO_TEST_CASE(a_trace_may_have_much_before_its_events) {
  const std::string start = R"({"other":")" + std::string(3 << 20, 'x') + "\",";
  write("d/chrome",
        start + R"("traceEvents":[{"ph":"X","name":"a","ts":1,"dur":5,"pid":1,"tid":1}]})");
  write("d/slice", start + out("tail -c +2 $BIGSLICE"));
  BOOST_TEST(cells("d", "overview", "plugin") == "chrome;bigslice;");
}

BOOST_AUTO_TEST_CASE(passing_a_limit_within_a_folder_is_an_error) {
  app("d/good", "a");
  out("gzip < $BIGSLICE | gzip | gzip > d/deep");
  for (const std::string command : {"", "fleet "}) {
    const Ran ran = run("analyzer " + command + "--max-layers=2 d");
    BOOST_TEST(ran.code == 1);
    BOOST_TEST(has(ran.err, "--max-layers raises the limit"));
    BOOST_TEST(ran.out != "");
  }
}

BOOST_AUTO_TEST_CASE(joined_archives_lose_nothing_in_silence) {
  app("1/log", "a");
  app("2/log", "b");
  out("for n in 1 2; do tar czf $n.tgz -C $n log; zip -qr $n.zip $n; done; cat ?.tgz > both.tgz;"
      "cat ?.zip > both.zip; zcat 1.tgz | cat - 2/log > tail.tar");
  BOOST_TEST(found("both.tgz") == "both.tgz/joined-2/log;both.tgz/log;");
  BOOST_TEST(has(err(0, "analyzer both.zip"), "several zip files in one"));
  BOOST_TEST(has(err(0, "analyzer tail.tar"), "ends at byte 10240, and what follows is not read"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace verdicts_scanner_test
