// `analyzer plugins check` passes a sound plugin, and names the defect of each broken one.
#include "support/faulty.hpp"

namespace check_test {
namespace {

struct Checked : Faulty {
  // Runs the command, and returns "check status;" for each check that did not pass.
  std::string unpassed(const std::string& command, int code) const {
    const Ran ran = run("mkdir -p tmp; export TMPDIR=tmp; " + command + " --format=tsv > verdicts");
    BOOST_TEST(ran.code == code, command << ": " << ran.err << read("verdicts"));
    return out(R"(awk -F'\t' 'NR > 1 && $2 != "ok" { printf "%s %s;", $1, $2 }' verdicts)");
  }

  std::string failures_with(const std::string& defect, const std::string& flags = "") const {
    return unpassed(with(defect) + flags + " plugins check faulty bad", 1);
  }

  // Returns the rows of the checks that failed, with their detail and advice.
  std::string explained() const { return out(R"(awk -F'\t' '$2 == "failed"' verdicts)"); }
};

}  // namespace

// This test is quick, so it is in a suite that also runs under the sanitizers.
BOOST_FIXTURE_TEST_SUITE(cli, Checked)

BOOST_AUTO_TEST_CASE(a_sound_plugin_passes_the_check_and_leaves_nothing_behind) {
  BOOST_TEST(unpassed(with("") + "plugins check faulty bad", 0) == "");
  BOOST_TEST(quiet("ls -A tmp; cat bad") == "faulty\n1234567890\n");
  BOOST_TEST(quiet("analyzer plugins check $PLUGINS/faulty/faulty.so")
                 .ends_with("4 passed, 0 failed, 6 skipped\n"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(check, Checked, *boost::unit_test::label("slow"))

BOOST_AUTO_TEST_CASE(descriptor) {
  BOOST_TEST(failures_with("no summary") == "descriptor failed;");
  BOOST_TEST(has(explained(), "it lacks a summary\tFill these in"));
  BOOST_TEST(unpassed("analyzer plugins check $PLUGINS/newer/newer.so bad", 1)
                 .starts_with("descriptor failed;symbols skipped;"));
  BOOST_TEST(has(explained(), "it needs interface version 99"));
}

BOOST_AUTO_TEST_CASE(symbols) {
  BOOST_TEST(has(unpassed("analyzer plugins check $PLUGINS/leaky/leaky.so", 1), "symbols failed;"));
  BOOST_TEST(has(explained(), "it also exports helper\tThese can get mixed up"));
  BOOST_TEST(
      has(unpassed("strip -o s.so $PLUGINS/leaky/leaky.so; analyzer plugins check ./s.so", 1),
          "symbols failed;"));
}

BOOST_AUTO_TEST_CASE(accepts_and_declines) {
  BOOST_TEST(failures_with("shy") == "accepts failed;");
  BOOST_TEST(has(explained(), "it claims nothing in bad"));
  BOOST_TEST(failures_with("greedy") == "declines failed;");
  BOOST_TEST(has(explained(), "/empty\tGo by content"));
  BOOST_TEST(failures_with("takes traces") == "declines failed;");
  BOOST_TEST(has(explained(), "trace.json, which is for the plugin bigslice"));
}

BOOST_AUTO_TEST_CASE(reports) {
  for (const auto& [defect, words] : {
           std::pair("cell type", "of type real\tGive each row one cell for each column"),
           std::pair("short row", "do not make whole rows"),
           std::pair("undeclared", "'other' is not in the descriptor"),
           std::pair("no table", "bad gives no report figures\tOpen a table"),
           std::pair("parse print", "printed to standard output"),
       }) {
    BOOST_TEST(failures_with(defect).starts_with("reports failed;repeatable skipped;"), defect);
    BOOST_TEST(has(explained(), words));
  }
}

BOOST_AUTO_TEST_CASE(repeatable_and_jobs) {
  BOOST_TEST(failures_with("pid") == "repeatable failed;jobs skipped;");
  BOOST_TEST(has(explained(), "gave another report figures\tKeep the clock"));
  BOOST_TEST(failures_with("state") == "repeatable failed;jobs skipped;");
  BOOST_TEST(has(explained(), "keep no state"));
  BOOST_TEST(failures_with("threads") == "jobs failed;");
  BOOST_TEST(has(explained(), "its own sink"));
}

BOOST_AUTO_TEST_CASE(damaged_samples) {
  BOOST_TEST(has(failures_with("empty crash"), "empty failed;"));
  BOOST_TEST(has(explained(), "an empty file: "));
  BOOST_TEST(has(failures_with("cut hang", "--plugin-timeout=1"), "cut failed;"));
  BOOST_TEST(has(explained(), "the plugin faulty timed out"));
  BOOST_TEST(failures_with("corrupt abort") == "corrupt failed;");
  // The damaged input that the check names still exists, and reproduces the fault.
  BOOST_TEST(has(
      err(1, with("corrupt abort") + "--plugin=faulty $(grep -o '[^ ]*$' verdicts | tail -n 1)"),
      "crashed (Aborted)"));
}

BOOST_AUTO_TEST_CASE(damage_reaches_the_plugin_through_archives_and_compression) {
  BOOST_TEST(has(unpassed("mkdir d; gzip < bad > d/a.gz; tar cf d.tar d;" + with("cut crash") +
                              "plugins check faulty d.tar",
                          1),
                 "cut failed;"));
  BOOST_TEST(has(explained(), "d.tar/d/a.gz cut to "));
}

BOOST_AUTO_TEST_CASE(an_exception_on_a_damaged_sample_fails_only_a_strict_check) {
  BOOST_TEST(unpassed(with("corrupt throw") + "plugins check faulty bad", 0) == "");
  BOOST_TEST(failures_with("corrupt throw", "--strict") == "corrupt failed;");
}

BOOST_AUTO_TEST_CASE(wrong_arguments_are_errors) {
  BOOST_TEST(has(err(2, "analyzer plugins check tiol"), "did you mean 'toil'?"));
  BOOST_TEST(has(err(2, "analyzer plugins check"), "usage: analyzer plugins"));
  BOOST_TEST(has(err(1, "analyzer plugins check ./absent.so"), "there is no such file"));
  BOOST_TEST(has(err(1, "analyzer plugins check toil absent"), "absent: No such file"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace check_test
