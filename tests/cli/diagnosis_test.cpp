// Findings as users and plugins meet them.
#include "support/scratch.hpp"

namespace cli_diagnosis_test {
namespace {

struct Scripted : Scratch {
  std::string on(const std::string& action) const {
    write("in", "script " + action + "\n");
    return "analyzer --plugin=$PLUGINS/scripted/scripted.so in ";
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(diagnosis, Scripted)

BOOST_AUTO_TEST_CASE(findings_come_first_on_the_screen_with_cost_and_advice) {
  const std::string screen = quiet("analyzer $TOIL");
  BOOST_TEST(has(screen, "Give the job cores=1"));
  BOOST_TEST(screen.find("skew in Align (costs") < screen.find("Where the time went"));
  BOOST_TEST(lacks(screen, "healthy"));
}

BOOST_AUTO_TEST_CASE(a_healthy_run_says_so) {
  write("t.json", R"([{"ph":"X","name":"f","ts":0,"dur":5}])");
  BOOST_TEST(has(quiet("analyzer t.json --fail-on=warning"), " The run looks healthy.\n"));
}

BOOST_AUTO_TEST_CASE(the_first_line_of_a_failed_run_says_why) {
  BOOST_TEST(quiet(on("model")).starts_with("Failed after 100 ns: why.\n"));
}

BOOST_AUTO_TEST_CASE(fail_on_exits_3_at_that_severity_in_any_format) {
  for (const std::string format : {"text", "csv", "classic"}) {
    const Ran ran = run("analyzer $TOIL --fail-on=warning --format=" + format);
    BOOST_TEST(ran.code == 3);
    BOOST_TEST(ran.out == run("analyzer $TOIL --format=" + format).out);
    BOOST_TEST(has(ran.err, "findings of that severity or worse"));
  }
  BOOST_TEST(run("analyzer $TOIL --fail-on=critical").code == 0);
  BOOST_TEST(run(on("model") + "--fail-on=critical").code == 3);
  BOOST_TEST(has(err(1, "analyzer $TOIL absent --fail-on=warning"), "absent"));
  BOOST_TEST(
      has(err(2, "analyzer $TOIL --fail-on=info"), "is not warning, critical or a percentage"));
  BOOST_TEST(has(err(2, "analyzer $TOIL --fail-on=10%"), "needs two runs"));
}

BOOST_AUTO_TEST_CASE(json_has_the_findings_whichever_report_is_named) {
  BOOST_TEST(has(quiet("analyzer $TOIL --report=summary --format=json"), R"("kind": "skew")"));
}

BOOST_AUTO_TEST_CASE(a_plugin_advises_from_the_evidence_the_settings_and_the_group) {
  BOOST_TEST(quiet(on("trouble") + "--report=findings --format=tsv | cut -f1,9") ==
             "kind\tadvice\nskew\tg is sql in mode fast with 8 tasks.\n"
             "failures\tMend the commonest reason first; --report=failures lists them all.\n");
}

BOOST_AUTO_TEST_CASE(a_plugin_waives_rules_and_adds_findings) {
  BOOST_TEST(quiet(on("trouble own") + "--report=findings --format=tsv | cut -f1,5,10 | head -2") ==
             "kind\tresource\tevidence\nquota\tdisk\t{\"files\": 7, \"owner\": \"etl\"}\n");
  const std::string screen = quiet(on("trouble own"));
  BOOST_TEST(has(screen, "Over \\x1b[2Jquota."));
  BOOST_TEST(lacks(screen, "failures in"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_diagnosis_is_the_plugins) {
  BOOST_TEST(has(err(1, on("bad finding")), "a finding needs a kind and a message"));
  BOOST_TEST(has(err(1, on("trouble in advice")),
                 "the plugin scripted failed (it threw an exception: no advice)"));
}

BOOST_AUTO_TEST_CASE(a_plugins_option_wins_over_a_later_one_of_the_host) {
  BOOST_TEST(has(quiet(on("slots") + "--slots=many --report=notes"), "many"));
  BOOST_TEST(has(err(2, "analyzer $SPARK --slots=many"), "no whole number"));
}

BOOST_AUTO_TEST_CASE(a_format_without_starts_or_slots_says_so) {
  BOOST_TEST(has(err(1, "analyzer $TOIL --report=scaling"), "does not record how many slots"));
  BOOST_TEST(has(err(1, "analyzer $HCCL --report=critical_path"), "its own clock"));
  BOOST_TEST(lacks(quiet("analyzer $TOIL"), "scaling"));
  for (const char* input : {"$SPARK --slots=3,5", "$DUCC --slots=3,5"}) {
    BOOST_TEST(cells(input, "scaling", "1") == "3;5;");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cli_diagnosis_test
