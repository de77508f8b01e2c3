// The flags and layouts of `toil stats`, against its own answers for the sample store.
#include "support/scratch.hpp"

namespace toil_test {
namespace {

std::string answer(const std::string& name) {
  return file_bytes(SOURCE_DIR "/tests/fixtures/toil/" + name);
}

struct Sample : Scratch {
  std::string toil(const std::string& arguments) const {
    return quiet("analyzer --plugin=toil " + arguments);
  }

  std::string order(const std::string& flags) const {
    return toil("$TOIL --report=job_types --format=csv " + flags +
                " | tail -n +2 | cut -c1 | tr -d '\\n'");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(toil, Sample)

BOOST_AUTO_TEST_CASE(the_layouts_equal_toils_own) {
  BOOST_TEST(toil("--format=classic $TOIL") == answer("sample.txt"));
  BOOST_TEST(toil("--raw --pretty $TOIL") == answer("sample-raw.json"));
  BOOST_TEST(toil("--human --categories ' Disk,time' --sortCategory=wait --sortField total "
                  "--sort=ascending $TOIL") == answer("sample-pretty.txt"));
}

BOOST_AUTO_TEST_CASE(a_store_has_many_names) {
  out("cp -r $TOIL store; tar czf store.tgz store; (cd store; zip -qr ../store.zip .)");
  for (const std::string input : {"file:store", "store/", "store/stats", "store/stats/archive",
                                  "store.tgz", "file:$PWD/store.zip"}) {
    BOOST_TEST(quiet("analyzer --format=classic " + input) == answer("sample.txt"));
  }
  BOOST_TEST(quiet("cd store/stats; analyzer --format=classic .") == answer("sample.txt"));
  BOOST_TEST(quiet("diff -r $TOIL store") == "");
}

BOOST_AUTO_TEST_CASE(sorting_keeps_ties_in_name_order) {
  BOOST_TEST(order("") == "AMCFS");
  BOOST_TEST(order("--sortCategory=count") == "FACMS");
  BOOST_TEST(order("--sortCategory=count --sort=ascending") == "MSACF");
  for (const std::string largest_first :
       {"--sort=decending", "--sort=descending", "--sortReverse", "--reverseSort"}) {
    BOOST_TEST(order("--sortCategory=alpha " + largest_first) == "SMFCA");
  }
  BOOST_TEST(has(toil("--pretty --sortCategory=count $TOIL"), "   Count* |"));
}

BOOST_AUTO_TEST_CASE(output_file_lacks_the_last_line_feed) {
  BOOST_TEST(toil("--outputFile saved $TOIL") == answer("sample.txt"));
  BOOST_TEST(read("saved") + "\n" == answer("sample.txt"));
}

BOOST_AUTO_TEST_CASE(logging_flags_are_ignored_and_bad_values_named) {
  BOOST_TEST(toil("--raw --logLevel=DEBUG --logOff --logCritical --logError --logWarning --logInfo "
                  "--logDebug "
                  "--logTrace --logFile log --logColors=True --rotatingLogging --tempDirRoot . "
                  "$TOIL; ls") == answer("sample-raw.json"));
  BOOST_TEST(
      has(err(2, "analyzer --plugin=toil --categories=time,cpu $TOIL"), "unknown category 'cpu'"));
  BOOST_TEST(has(err(2, "analyzer --plugin=toil --sortField=mean $TOIL"), "'mean'"));
}

BOOST_AUTO_TEST_CASE(saved_raw_output_gives_the_same_layouts) {
  write("clean.json", answer("sample-raw.json"));
  out("{ printf '\\xef\\xbb\\xbf[I] Gathering stats\\n  {options}\\n'; cat clean.json; } | sed "
      "'s/$/\\r/' > log;"
      "python3 -m json.tool --sort-keys --compact clean.json | bzip2 > sorted");
  for (const std::string input : {"clean.json", "log", "sorted", "- < clean.json"}) {
    BOOST_TEST(quiet("analyzer --format=classic " + input) == answer("sample.txt"));
    BOOST_TEST(toil("--raw " + input) == answer("sample-raw.json"));
  }
}

BOOST_AUTO_TEST_CASE(saved_raw_output_has_totals_but_no_records) {
  write("raw", answer("sample-raw.json"));
  const std::string extremes = " --format=csv | cut -d, -f1,4,10,16";
  BOOST_TEST(toil("raw" + extremes) == toil("$TOIL" + extremes));
  BOOST_TEST(has(toil("raw"), "They reserved 56.0 s of core time and used 27% of it."));
  // Failures are unknown, and so is the lower median of an even count.
  BOOST_TEST(has(toil("raw --format=csv | cut -d, -f1,5,12"), "\nAlign,,\n"));
  for (const std::string report : {"jobs", "efficiency", "events"}) {
    BOOST_TEST(has(err(1, "analyzer raw --report=" + report), "it needs the job store"));
  }
  BOOST_TEST(has(err(0, "analyzer raw --report=all"), "note: raw: no report 'workers'"));
}

BOOST_AUTO_TEST_CASE(what_an_old_toil_did_not_save_is_null_in_tables_and_zero_in_text) {
  write("old", R"({"total_run_time": 1, "max_cores": "9223372036854775807",
                   "job_types": {"items": {"total_number": 1.0, "total_wait": -0.5, "total_cores": 2.0}}})");
  BOOST_TEST(has(toil("old --report=job_types --format=csv"),
                 "\nitems,1,,,,,,,,,,,-0.5,,,,,,,,,,,,,,,2.0,,,,,,old\n"));
  const std::string text = toil("old --format=classic --categories=wait");
  BOOST_TEST(has(text, "Max Cores: unlimited\n"));
  BOOST_TEST(has(text, "1 |     0.00    0.00    0.00    0.00   -0.50\n"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_used_gets_advice) {
  write("report.txt", answer("sample.txt"));
  write("cut.json", answer("sample-raw.json").substr(0, 500));
  BOOST_TEST(has(err(1, "analyzer aws:us-west-2:store"),
                 "`toil stats aws:us-west-2:store --raw > stats.json`"));
  BOOST_TEST(has(err(1, "analyzer --plugin=toil google:project:store"), "never contacted"));
  BOOST_TEST(
      has(err(1, "analyzer report.txt"), "report.txt: it is the text report of `toil stats`"));
  BOOST_TEST(has(err(1, "analyzer cut.json"), "the JSON is truncated"));
  BOOST_TEST(has(err(1, "analyzer $TOIL/stats/inbox/*"), "name the store's folder"));
  BOOST_TEST(
      has(err(1, "mkdir empty; analyzer --plugin=toil empty"), "empty: it is no Toil job store"));
  BOOST_TEST(has(err(1, "analyzer file:absent"), "absent: No such file or directory"));
}

BOOST_AUTO_TEST_CASE(core_time_is_never_guessed_from_old_saved_output) {
  write("old", R"({"total_run_time": 9, "job_types": {
    "many": {"total_number": 3, "total_time": 4, "total_cores": 6},
    "one": {"total_number": 1, "total_time": 3, "total_cores": 2}}})");
  BOOST_TEST(cells("old", "groups", "1,9") == "many ;one 6000000000;");
  BOOST_TEST(cells("old", "overview", "14,15") == "7000000000 ;");
}

BOOST_AUTO_TEST_CASE(a_flag_that_has_no_effect_says_so) {
  BOOST_TEST(has(err(0, "analyzer --plugin=toil --categories=time $TOIL"),
                 "--categories has no effect here; add --format=classic"));
}

BOOST_AUTO_TEST_CASE(several_runs_in_one_output_file_keep_their_lines_apart) {
  const std::string printed = toil("--raw --outputFile=both $TOIL $TOIL");
  BOOST_TEST(printed == read("both") + "\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace toil_test
