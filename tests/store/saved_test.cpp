// A saved result as an input. tests/exports.py checks that each sample's result loads unchanged.
#include <fmt/format.h>

#include "support/drawn.hpp"

namespace store_saved_test {

BOOST_FIXTURE_TEST_SUITE(saved, Drawn)

BOOST_AUTO_TEST_CASE(it_gives_what_its_input_does_in_every_format) {
  const std::string inputs = "hostile untimed extremes untimed $DUCC --price=2 ";
  out("analyzer " + inputs + "-o run.db; analyzer " + inputs + "--report=all -o run.json");
  for (const std::string options : {"--format=json", "--report=all --format=csv", "--format=trace",
                                    "--format=html", "--report=slowest,overview"}) {
    BOOST_TEST((out("analyzer run.db " + options) == out("analyzer " + inputs + options)), options);
  }
  BOOST_TEST((out("analyzer run.json --report=all --format=json") == read("run.json")));
  out("analyzer run.db -o again.db; cmp run.db again.db");
}

BOOST_AUTO_TEST_CASE(json_has_its_findings_without_their_report) {
  quiet("analyzer $TOIL -o run.json");
  BOOST_TEST(cells("run.json", "findings",
                   "kind severity group label resource cost_ns share message advice evidence") ==
             cells("$TOIL", "findings",
                   "kind severity group label resource cost_ns share message advice evidence"));
  BOOST_TEST(has(err(3, "analyzer run.json --fail-on=warning"), "has 3 findings"));
  BOOST_TEST(has(err(1, "analyzer run.json --report=jobs"), "no report 'jobs' was saved"));
  BOOST_TEST(has(quiet("analyzer run.json --format=html"), "no single events"));
}

BOOST_AUTO_TEST_CASE(a_query_says_what_was_not_saved) {
  quiet("analyzer $TOIL --limit=1 -o run.json");
  const std::string said =
      err(2, "analyzer query 'SELECT 1 FROM groups, failures, toil_jobs' run.json");
  BOOST_TEST(has(said, "warning: run.json: --limit cut groups short"));
  BOOST_TEST(has(said, "warning: run.json: no table failures was saved"));
  BOOST_TEST(has(said, "note: run.json: no table toil_jobs was saved"));
}

BOOST_AUTO_TEST_CASE(runs_that_were_saved_from_one_path_go_by_their_files) {
  quiet("analyzer untimed -o mon.db; analyzer untimed -o tue.db");
  BOOST_TEST(query("SELECT run, input FROM runs", "tue.db mon.db untimed") ==
             "tue.db untimed;mon.db untimed;untimed untimed;");
  BOOST_TEST(has(quiet("analyzer --list-reports mon.db --format=csv"), "\nmy-notes,drawn,"));
  BOOST_TEST(
      has(err(1, "mkdir kept; mv *.db kept; analyzer kept"), "such as mon.db, must be named"));
}

BOOST_AUTO_TEST_CASE(another_tools_json_with_the_same_first_keys_goes_to_the_plugins) {
  write("other.json", R"({"schema_version": 1, "runs": [{"id": 1}],
                          "traceEvents": [{"ph": "X", "name": "a", "ts": 0, "dur": 5}]})");
  BOOST_TEST(cells("other.json", "overview", "plugin tasks") == "chrome 1;");
}

BOOST_AUTO_TEST_CASE(the_database_is_plain_sqlite_with_a_version) {
  quiet("analyzer $TOIL -o run.db");
  BOOST_TEST(edit("run.db",
                  "PRAGMA user_version; PRAGMA integrity_check; SELECT count(*), "
                  "typeof(requested_cores) FROM events WHERE kind = 'task'") == "1\nok\n21|real\n");
  edit("run.db", "CREATE TABLE mine (x); CREATE INDEX by_name ON events (run, name); VACUUM");
  BOOST_TEST(cells("run.db", "events", "kind name group resource start_ns duration_ns") ==
             cells("$TOIL", "events", "kind name group resource start_ns duration_ns"));
  edit("run.db", "PRAGMA user_version = 2");
  BOOST_TEST(has(err(1, "analyzer run.db"), "run.db: a later analyzer saved it, in version 2"));
}

// Rows are inserted many at a time, and a cell that repeats an earlier one is not bound again.
BOOST_AUTO_TEST_CASE(thousands_of_rows_with_repeated_cells_are_saved_exactly) {
  for (const int events : {120, 2501}) {
    std::string trace = "[";
    for (int i = 0; i < events; ++i) {
      const std::string size = i % 7 == 0 ? "" : fmt::format(R"("size": {})", i / 100 % 2);
      trace += fmt::format(R"({{"ph": "X", "name": "{}-{}", "ts": {}, "dur": 5, "args": {{{}}}}},)",
                           events, i, i * 10, size);
    }
    trace.back() = ']';
    write(fmt::format("{}.json", events), trace);
  }
  quiet("analyzer 120.json 2501.json -o run.db");
  BOOST_TEST(edit("run.db", "SELECT count(*), count(size), sum(size) FROM events") ==
             "2621|2245|1046.0\n");
  const std::string reports = " --report=events,groups --format=csv";
  BOOST_TEST((out("analyzer run.db" + reports) == out("analyzer 120.json 2501.json" + reports)));
}

BOOST_AUTO_TEST_CASE(it_may_be_compressed_or_piped_and_is_never_changed) {
  quiet("analyzer $TOIL -o run.db; cp run.db kept; gzip -k run.db");
  const std::string screen = quiet("analyzer $TOIL");
  BOOST_TEST(quiet("analyzer run.db.gz") == screen);
  BOOST_TEST(quiet("analyzer $TOIL --format=sqlite | analyzer") == screen);
  BOOST_TEST(has(err(2, "analyzer run.db -o run.db"), "it is an input"));
  BOOST_TEST(has(quiet("analyzer compare run.db $TOIL"), "No step changed"));
  BOOST_TEST(quiet("cmp run.db kept; echo run.db*") == "run.db run.db.gz\n");
}

BOOST_AUTO_TEST_CASE(beside_its_log_it_is_no_second_run) {
  quiet("mkdir logs; cp $SPARK logs; analyzer logs -o logs/run.db");
  BOOST_TEST(cells("logs", "overview", "plugin") == "spark;");
}

BOOST_AUTO_TEST_CASE(a_cut_database_gives_what_is_left_or_names_the_damage) {
  quiet("analyzer $DUCC -o run.db");
  const std::string whole = read("run.db");
  const std::string groups =
      cells("run.db", "groups", "group key label count failed start_ns span_ns total_ns core_ns");
  write("cut.db", whole.substr(0, whole.size() - 30'000));
  BOOST_TEST(cells("cut.db", "groups",
                   "group key label count failed start_ns span_ns total_ns core_ns") == groups);
  BOOST_TEST(
      has(err(0, "analyzer cut.db --report=all"), "cut.db: the table ducc_workitems gives "));
  for (std::size_t size = 80; size < whole.size() - 4096; size += 9973) {
    write("cut.db", whole.substr(0, size));
    BOOST_TEST(has(err(1, "analyzer cut.db --report=all --strict --format=csv"), "cut.db: the "));
  }
}

BOOST_AUTO_TEST_CASE(an_edited_database_does_not_pass_for_the_run) {
  quiet("analyzer $TOIL -o whole.db");
  for (const auto& [change, cause] : {
           std::pair("DELETE FROM groups WHERE count = 1",
                     "gives 3 rows of the 5 that were saved: it was changed"),
           {"UPDATE groups SET count = 'many'", "got a cell of type text"},
           {"DROP TABLE reports", "damaged: no such table: reports"},
           {"ALTER TABLE groups RENAME TO g; CREATE VIEW groups AS SELECT * FROM g", "prohibited"},
           {"UPDATE runs SET clock = 'sun'", "'sun' is none of"},
           {"DELETE FROM report_columns WHERE report_column = 'core_ns'",
            "lacks the integer column 'core_ns'"},
           {"UPDATE runs SET run = 'monday'", "lacks the run monday"},
           {"DELETE FROM runs", "holds no run"},
           {"PRAGMA journal_mode = WAL", "WAL mode"},
       }) {
    quiet("cp whole.db run.db");
    edit("run.db", change);
    BOOST_TEST(has(err(1, "analyzer run.db --strict"), cause));
  }
}

BOOST_AUTO_TEST_CASE(nothing_is_computed_anew) {
  out("analyzer $TOIL --where group=Align -o run.db");
  BOOST_TEST(has(quiet("analyzer run.db"), "Only the events where group=Align."));
  BOOST_TEST(has(err(1, "analyzer run.db --where status=failed"),
                 "run.db: it was saved with --where 'group=Align'"));
  BOOST_TEST(has(err(0, "analyzer run.db --price=1"), "do not change a saved result"));
  BOOST_TEST(has(err(1, "analyzer run.db --format=classic"), "no classic layout"));
}

BOOST_AUTO_TEST_CASE(a_format_of_one_piece_refuses_what_would_cut_it) {
  for (const std::string options :
       {"-o a.db --limit=1", "-o a.html --order-by=count", "--format=trace -o folder/",
        "--format=trace --report=groups"}) {
    BOOST_TEST(has(err(2, "analyzer $TOIL " + options), "error: "));
  }
  BOOST_TEST(has(on_terminal("analyzer $TOIL --format=sqlite; true"), "not for a terminal"));
  BOOST_TEST(has(err(1, "TMPDIR=absent analyzer $TOIL --format=sqlite >/dev/null"),
                 "TMPDIR chooses the folder"));
  BOOST_TEST(
      quiet("mkdir tmp; TMPDIR=tmp analyzer $TOIL --format=sqlite > b.db; ls -A tmp; echo *.db") ==
      "b.db\n");
}

BOOST_AUTO_TEST_CASE(a_column_that_was_edited_away_is_named) {
  out("analyzer $TOIL --report=all --format=json | sed 's/\"duration_ns\"/\"d\"/' > run.json");
  BOOST_TEST(has(err(1, "analyzer run.json -o a.html"),
                 "run.json: the saved result is damaged: the report 'wall_time' lacks"));
}

BOOST_AUTO_TEST_CASE(a_plugins_report_stays_its_own_under_a_name_of_the_hosts) {
  out("analyzer $TOIL --report=summary --format=json | sed 's/\"summary\":/\"parts\":/' > "
      "run.json");
  BOOST_TEST(query("SELECT count(*) FROM toil_parts", "run.json") ==
             query("SELECT count(*) FROM toil_summary", "$TOIL"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace store_saved_test
