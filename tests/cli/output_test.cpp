#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "support/scratch.hpp"

namespace cli_output_test {

BOOST_FIXTURE_TEST_SUITE(cli, Scratch)

BOOST_AUTO_TEST_CASE(the_readme_shows_the_real_screen) {
  const std::string screen = quiet("cd \"$SOURCE\"; analyzer plugins/toil/sample/jobstore");
  BOOST_TEST(has(screen, "Align             6       0  22.2 s     44.5 s    79%"));
  BOOST_TEST(has(file_bytes(SOURCE_DIR "/README.md"), screen));
}

BOOST_AUTO_TEST_CASE(the_screen_fits_the_terminal) {
  out("sed s/reader_flatmap/$(printf 'long%.0s' {1..40})/g $BIGSLICE > long");
  for (const std::string input : {"$TOIL", "$BIGSLICE", "long"}) {
    for (const unsigned short columns : {60, 80, 120}) {
      const std::string screen = on_terminal("NO_COLOR=1 analyzer 2>/dev/null " + input, columns);
      if (columns >= 80) BOOST_TEST(std::ranges::count(screen, '\n') <= 32, screen);
      for (const std::string& line : analyzer::split(screen, '\n')) {
        BOOST_TEST(analyzer::display_width(line) <= columns, line);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(without_findings_the_screen_has_at_most_24_lines) {
  const std::string screen = quiet("analyzer $SOURCE/plugins/chrome/sample");
  BOOST_TEST(has(screen, "Longest tasks"));
  BOOST_TEST(std::ranges::count(screen, '\n') <= 24, screen);
}

BOOST_AUTO_TEST_CASE(the_screen_sums_up_the_groups_that_it_leaves_out) {
  BOOST_TEST(
      has(quiet("analyzer --limit=3 $TOIL"), "\n  and 2 more groups with 1.97 s of core time\n"));
}

BOOST_AUTO_TEST_CASE(colour_is_only_for_terminals_that_want_it) {
  BOOST_TEST(has(on_terminal("analyzer $TOIL"), "\x1b[1mWhere the core time went\x1b[0m"));
  BOOST_TEST(lacks(on_terminal("NO_COLOR=1 analyzer $TOIL 2>/dev/null"), "\x1b"));
  BOOST_TEST(lacks(quiet("analyzer $TOIL"), "\x1b"));
}

BOOST_AUTO_TEST_CASE(control_characters_never_reach_a_terminal) {
  out(R"(sed 's/reduce_map/\\u001b[2J/g; s/flatmap@32:1"/\\u001b[2J"/' $BIGSLICE > odd)");
  for (const std::string format : {"text", "classic", "csv", "tsv", "markdown", "json"}) {
    const std::string shown = on_terminal("analyzer odd --format=" + format);
    BOOST_TEST(lacks(shown, "\x1b[2J"));
    BOOST_TEST(has(shown, "warning: odd: skipped a task"));
  }
  BOOST_TEST(has(out("analyzer odd --format=classic"), "\x1b[2J"));
}

BOOST_AUTO_TEST_CASE(the_extension_chooses_the_format) {
  BOOST_TEST(
      quiet(
          "for f in a.csv a.json a.md a.tsv a.txt; do analyzer $TOIL -o $f; head -c 6 $f; done") ==
      "group,{\n  \"s# ../pgroup\t../plu");
  BOOST_TEST(quiet("analyzer $TOIL --format=csv -o b.json; head -c 6 b.json") == "group,");
}

BOOST_AUTO_TEST_CASE(a_folder_gets_a_file_for_each_report) {
  BOOST_TEST(out("analyzer $BIGSLICE -o all/; ls -A all | xargs") ==
             "breakdown.csv critical_path.csv events.csv failures.csv findings.csv groups.csv "
             "invocations.csv metrics.csv operators.csv ops.csv overview.csv parts.csv "
             "resources.csv slowest.csv\n");
  BOOST_TEST(read("all/ops.csv") == run("analyzer $BIGSLICE --report=ops --format=csv").out);
  BOOST_TEST(quiet("analyzer $BIGSLICE --report=ops --format=json -o one/; ls one") ==
             "ops.json\n");
}

BOOST_AUTO_TEST_CASE(a_folder_keeps_the_users_files_and_no_table_of_an_earlier_result) {
  out("for f in csv tsv json text markdown; do analyzer $SPARK --format=$f -o new/; mkdir -p d;"
      " mv new/* d; analyzer fleet $SPARK --format=$f -o new/; mv new/* d; done;"
      "cp d/groups.csv d/mine.csv; echo mine > d/slowest.md; echo a,b > d/events.csv");
  err(1, "analyzer missing -o d/");
  BOOST_TEST(has(out("ls d"), "stages.csv"));
  BOOST_TEST(out("analyzer d/groups.json --report=findings -o d/; ls d | xargs") ==
             "events.csv findings.csv groups.json mine.csv slowest.md\n");
  BOOST_TEST(out("analyzer fleet $TOIL --report=runs -o d/; ls d | xargs") ==
             "events.csv mine.csv runs.csv slowest.md\n");
}

BOOST_AUTO_TEST_CASE(neither_an_input_nor_a_good_result_is_written_over) {
  out("mkdir logs; cp $BIGSLICE logs/t.json; ln -s logs/t.json link.json; echo old > old.csv");
  BOOST_TEST(has(err(2, "analyzer logs -o link.json"), "will not write link.json: it is an input"));
  BOOST_TEST(has(err(2, "analyzer -o logs/t.json < logs/t.json"), "it is an input"));
  BOOST_TEST(has(
      err(2, "cp -r $TOIL s; analyzer --plugin=toil --outputFile s/files/shared/config.pickle s"),
      "it is an input"));
  BOOST_TEST(has(err(1, "analyzer absent -o old.csv"), "absent"));
  BOOST_TEST(quiet("cmp $BIGSLICE logs/t.json; cat old.csv") == "old\n");
}

BOOST_AUTO_TEST_CASE(a_closed_pipe_ends_quietly) {
  write("s", "script many rows\n");
  BOOST_TEST(
      quiet("analyzer --plugin-dir $PLUGINS/scripted --report=notes --format=csv s | head -n 1") ==
      "note,run\n");
}

BOOST_AUTO_TEST_CASE(a_failure_to_write_is_an_error_and_leaves_nothing) {
  BOOST_TEST(has(err(1, "analyzer $TOIL > /dev/full"),
                 "cannot write to standard output: No space left on device"));
  BOOST_TEST(has(err(1, "analyzer --version > /dev/full"), "No space left on device"));
  BOOST_TEST(has(err(1, "analyzer $TOIL >&-"), "cannot write to standard output"));
  BOOST_TEST(has(err(1, "analyzer $TOIL -o absent/a.csv"), "cannot write absent/a.csv"));
  BOOST_TEST(
      has(err(1, "ulimit -f 1; analyzer $TOIL -o a.json"), "cannot write a.json: File too large"));
  BOOST_TEST(quiet("ls -A") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cli_output_test
