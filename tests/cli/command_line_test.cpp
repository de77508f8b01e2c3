#include "support/scratch.hpp"

namespace cli_command_line_test {

BOOST_FIXTURE_TEST_SUITE(cli, Scratch)

BOOST_AUTO_TEST_CASE(a_slip_gets_the_nearest_name) {
  for (const auto& [arguments, message] : {
           std::pair("--fromat=csv", "unknown option '--fromat'; did you mean '--format'?"),
           std::pair("-order x", "did you mean '--order-by'?"),
           std::pair("--prety", "did you mean '--pretty', with --plugin=toil?"),
           std::pair("--plugin=tiol", "unknown plugin 'tiol'; did you mean 'toil'?"),
           std::pair("--report=job_type", "unknown report 'job_type'; did you mean 'job_types'?"),
           std::pair("--format=jsn", "--format: unknown value 'jsn'; did you mean 'json'?"),
           std::pair("--order-by=total", "unknown column 'total'; did you mean 'total_ns'?"),
           std::pair("plugins lsit", "did you mean 'list'?"),
       }) {
    BOOST_TEST(has(err(2, std::string("analyzer ") + arguments + " $TOIL"), message));
  }
}

BOOST_AUTO_TEST_CASE(wrong_usage_names_its_cause) {
  for (const auto& [arguments, message] : {
           std::pair("--raw", "--raw is a plugin's option: it needs --plugin=toil"),
           std::pair("--report=ops", "the report 'ops' belongs to the plugin bigslice"),
           std::pair("--limit=-1", "--limit: '-1' is no whole number from 0 up"),
           std::pair("--jobs=0", "--jobs: '0' is no whole number from 1 up"),
           std::pair("--plugin-timeout=soon", "'soon' is no time such as 30s"),
           std::pair("--plugin-timeout=-1", "'-1' is no time"),
           std::pair("--max-memory=500", "'500' is no size from 1M up"),
           std::pair("--max-memory=5X", "'5X' is no size"),
           std::pair("--max-memory=1G --in-process", "drop --in-process"),
           std::pair("--report --strict", "--report needs a value"),
           std::pair("--report=", "--report"),
           std::pair("--strict=yes", "--strict"),
           std::pair("--plugin-dir absent", "'absent' is no folder"),
           std::pair("--plugin=toil --raw --format=csv", "--raw selects the classic layout"),
           std::pair("--format=classic --report=groups", "'groups' has no classic layout"),
           std::pair("--format=classic --limit=1", "do not apply to the classic layout"),
           std::pair("-o result.xlsx", "no format has the extension .xlsx"),
       }) {
    BOOST_TEST(has(err(2, std::string("analyzer ") + arguments + " $TOIL"), message));
  }
}

BOOST_AUTO_TEST_CASE(options_stand_anywhere_and_two_dashes_end_them) {
  BOOST_TEST(
      has(quiet("cp $BIGSLICE ./--strict; analyzer -j2 --format csv -- --strict"), ",'--strict\n"));
  BOOST_TEST(has(quiet("analyzer $TOIL --sort ascending --plugin toil -pretty"), "Batch System"));
}

BOOST_AUTO_TEST_CASE(help_and_lists_show_what_is_on_offer) {
  BOOST_TEST(quiet("analyzer --version").starts_with("analyzer 0."));
  const std::string general = quiet("analyzer -h");
  BOOST_TEST(has(general, "--order-by"));
  BOOST_TEST(has(general, "replaces slicetrace"));
  BOOST_TEST(lacks(general, "--sortField"));
  BOOST_TEST(has(quiet("analyzer --plugin=toil --help"), "--sortField=F"));
  BOOST_TEST(has(quiet("analyzer plugins info toil"), "job_types"));
  BOOST_TEST(quiet("analyzer plugins list --format=csv | cut -d, -f1") ==
             "name\nbigslice\nchrome\nducc\nhccl\nspark\ntoil\n");
  BOOST_TEST(quiet("analyzer --list-reports --format=csv $BIGSLICE | cut -d, -f1 | xargs") ==
             "report overview findings groups breakdown operators parts resources slowest events "
             "metrics failures "
             "critical_path scaling invocations ops\n");
  BOOST_TEST(has(quiet("analyzer --plugin=toil --list-reports"), "efficiency"));
}

BOOST_AUTO_TEST_CASE(rows_are_ordered_and_limited) {
  const auto groups = [&](const std::string& flags) {
    return quiet("analyzer --format=csv $TOIL " + flags + " | tail -n +2 | cut -d, -f1 | xargs");
  };
  BOOST_TEST(groups("--limit 2") == "Align CallVariants\n");
  BOOST_TEST(groups("--order-by=count:desc --limit=1") == "FetchReads\n");
  BOOST_TEST(groups("--order-by count,-group --limit=3") == "SplitReads MergeCalls CallVariants\n");
  BOOST_TEST(quiet("analyzer --report=slowest --format=csv $BIGSLICE | wc -l") == "21\n");
  BOOST_TEST(quiet("analyzer --report=slowest --format=csv --limit=50 $BIGSLICE | wc -l") ==
             "51\n");
}

BOOST_AUTO_TEST_CASE(json_always_has_whole_groups) {
  BOOST_TEST(has(quiet("analyzer --format=json --report=jobs --limit=0 $TOIL"),
                 R"(["SplitReads", "SplitReads")"));
}

BOOST_AUTO_TEST_CASE(strict_makes_a_warning_an_error_and_still_reports) {
  BOOST_TEST(has(err(0, "head -c 3000 $BIGSLICE > cut; analyzer cut"), "warning: cut: "));
  const Ran strict = run("analyzer --strict cut");
  BOOST_TEST(strict.code == 1);
  BOOST_TEST(has(strict.out, "The input is incomplete"));
}

BOOST_AUTO_TEST_CASE(output_is_the_same_whatever_the_jobs_and_the_locale) {
  const std::string all = "analyzer --report=all $TOIL $BIGSLICE $TOIL ";
  BOOST_TEST(
      (out("LC_ALL=C " + all + "--jobs=1") == out("LC_ALL=C.UTF-8 TZ=JST-9 " + all + "--jobs=5")));
}

// Under the sanitizers this is also the check for leaks, since a worker never ends by itself.
BOOST_AUTO_TEST_CASE(in_process_gives_the_same_output) {
  const std::string all =
      "tar czf s.tgz -C $TOIL .; analyzer --report=all --format=json s.tgz $BIGSLICE";
  BOOST_TEST((out(all + " 2>&1") == out(all + " --in-process 2>&1")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cli_command_line_test
