// `analyzer fleet` on folders of runs: its reports, its errors and its output formats.
#include "fleet/logs.hpp"
#include "support/faulty.hpp"

namespace fleet_test {

BOOST_FIXTURE_TEST_SUITE(fleet_command, Logs, *boost::unit_test::label("long"))

BOOST_AUTO_TEST_CASE(each_run_has_the_figures_that_it_has_alone) {
  add_samples();
  BOOST_TEST(rows("runs", "plugin job") ==
             "ducc Annotate the articles;toil jobstore;spark sales-report;hccl profile;bigslice "
             "trace.json;");
  BOOST_TEST(rows("runs", "plugin outcome wall_ns tasks failed") ==
             cells("logs/*", "overview", "plugin outcome wall_ns tasks failed"));
  // At a price of 1, a run costs its slot-hours.
  BOOST_TEST(rows("runs", "slot_hours") == cells("--price=1 logs/*", "overview", "price"));
  BOOST_TEST(rows("runs", "lost_slot_hours", 0, "analyzer fleet $SPARK") ==
             cells("--price=1 --limit=1 $SPARK", "findings", "price"));
}

BOOST_AUTO_TEST_CASE(the_screen_names_the_waste_the_trend_and_the_machine) {
  for (int day = 1; day <= 12; ++day) trace(fmt::format("etl-{}.json", day), 10, day < 9 ? 1 : 3);
  BOOST_TEST(rows("waste", "job runs cause cause_runs") == "etl-#.json 12 slow_resource 4;");
  BOOST_TEST(rows("trends",
                  "job change before_ns after_ns since_run runs_before runs_after last_good_run "
                  "grown_group new_finding") ==
             "etl-#.json 2.0 100000000000 300000000000 logs/etl-9.json 8 4 logs/etl-8.json map "
             "slow_resource;");
  BOOST_TEST(rows("hosts", "host problem runs slow_runs times_peers last_bad_run") ==
             "m4 slow 12 4 3.0 logs/etl-12.json;");
  const std::string screen = quiet("analyzer fleet logs");
  BOOST_TEST(has(screen, "12 runs of 1 job."));
  BOOST_TEST(has(screen,
                 "etl-#.json (bigslice): 200% slower, from 1m 40s to 5m 00s\n    Since "
                 "logs/etl-9.json, 4 runs ago."));
  BOOST_TEST(has(screen, "m4: slow\n    In 4 of 12 runs its tasks took 3.0 times as long"));
  BOOST_TEST(has(err(3, "analyzer fleet logs --fail-on=150%"), "1 job got that much slower"));
  BOOST_TEST(has(err(3, "analyzer fleet logs --fail-on=warning"), "4 runs had a finding"));
  quiet("analyzer fleet logs --fail-on=250%");
}

BOOST_AUTO_TEST_CASE(stray_files_are_listed_and_leave_the_exit_code_alone) {
  add_samples();
  out("cd logs; echo hi > notes.txt; : > empty; echo x > .hidden; mkdir .git void; : > .git/x;"
      "echo x > jobstore/inside; mkfifo pipe; ln -s jobstore latest; ln -s .. void/up; ln -s ../.. "
      "void/top;"
      "analyzer jobstore -o saved.json; tar cf pack.tar notes.txt trace.json");
  BOOST_TEST(rows("errors", "input") ==
             "logs/empty;logs/jobstore/inside;logs/latest;logs/notes.txt;logs/pack.tar/"
             "notes.txt;logs/pipe;logs/"
             "saved.json;logs/void/top;logs/void/up;");
  const std::string reasons = rows("errors", "kind reason");
  for (const char* reason : {"unclaimed logs/empty: no plugin recognises it; it is an empty file",
                             "jobstore, which is counted there", "it is no file or folder",
                             "it is a saved result", "it leads back"}) {
    BOOST_TEST(has(reasons, reason));
  }
  BOOST_TEST(rows("runs", "plugin") == "ducc;toil;spark;bigslice;hccl;bigslice;");
  BOOST_TEST(rows("runs", "run plugin tasks", 0, "analyzer fleet logs/saved.json") ==
             "logs/saved.json toil 21;");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_listed_and_stops_nothing) {
  trace("good.json", 1);
  out("cd logs; ln -s gone link; head -c 3000 good.json > cut.json; gzip < good.json | head -c 20 "
      "> stump.gz;"
      "iconv -t UTF-16 good.json > wide.json; mkdir 7; echo junk > 7/work-item-status.json.gz;"
      "tar cf - good.json cut.json | head -c 6000 > cut.tar");
  const std::string command = "analyzer fleet logs absent";
  BOOST_TEST(rows("errors", "input kind", 1, command) ==
             "absent unreadable;logs/7 unreadable;logs/cut.tar unreadable;logs/link "
             "unreadable;logs/stump.gz unreadable;logs/wide.json unreadable;");
  BOOST_TEST(has(rows("runs", "run complete", 1), "logs/cut.json false;"));
  BOOST_TEST(has(rows("runs", "run complete", 1), "logs/good.json true;"));
  BOOST_TEST(has(err(1, command), "and 3 more inputs with errors; see --report=errors"));
  BOOST_TEST(has(err(0, "analyzer fleet logs/cut.json"), "warning: logs/cut.json"));
  err(1, "analyzer fleet logs/cut.json --strict");
}

BOOST_AUTO_TEST_CASE(a_plugins_fault_costs_one_input_at_any_step) {
  trace("trace.json", 1);
  for (const char* name : {"a/good", "b/bad", "c/good"})
    write(std::string("logs/") + name, "faulty\n1234567890\n");
  for (const char* defect : {"parse crash", "parse throw", "parse hang", "glance crash",
                             "glance print", "locate crash", "locate exit"}) {
    BOOST_TEST_CONTEXT(defect) {
      const std::string limit = std::string(defect).ends_with("hang") ? "--plugin-timeout=2s " : "";
      const std::string command = Faulty::with(defect) + limit + "fleet logs";
      BOOST_TEST(rows("errors", "input kind", 1, command) == "logs/b/bad plugin_fault;");
      BOOST_TEST(rows("runs", "run plugin", 1, command) ==
                 "logs/a/good faulty;logs/c/good faulty;logs/trace.json bigslice;");
    }
  }
  out("tar cf all.tar -C logs a b c");
  const std::string packed = Faulty::with("glance crash") + "fleet all.tar";
  BOOST_TEST(rows("errors", "input kind", 1, packed) == "all.tar/b/bad plugin_fault;");
  BOOST_TEST(rows("runs", "run plugin", 1, packed) ==
             "all.tar/a/good faulty;all.tar/c/good faulty;");
  out("mv logs/b/bad logs/b/dropped");
  BOOST_TEST(rows("errors", "reason", 0, Faulty::with("locate soundly") + "fleet logs") ==
             "logs/b/dropped: faulty recognised it, but selected no run in it;");
}

BOOST_AUTO_TEST_CASE(a_plugin_that_fails_on_every_file_is_left_out) {
  for (int day = 10; day < 50; ++day) trace(fmt::format("{}.json", day), 1);
  const std::string command = Faulty::with("probe crash") + "fleet logs";
  BOOST_TEST(rows("errors", "input kind", 1, command) == "logs/19.json plugin_fault;");
  BOOST_TEST(has(err(1, command), "the plugin faulty is left out from here on: it crashed"));
  BOOST_TEST(has(run(command).out, "40 runs"));
  BOOST_TEST(run(command + " -j1 --format=json").out == run(command + " -j3 --format=json").out);
}

BOOST_AUTO_TEST_CASE(nothing_is_counted_twice) {
  add_samples();
  out("ln -s logs alias");
  BOOST_TEST(quiet("analyzer fleet logs/ logs/jobstore ./logs alias/ducc --format=csv") ==
             quiet("analyzer fleet logs --format=csv"));
}

BOOST_AUTO_TEST_CASE(the_halves_of_a_ducc_job_find_each_other_among_its_namesakes) {
  out("for d in a b c; do cp -r $DUCC logs/$d; done; rm -r logs/c/ducc_home");
  BOOST_TEST(rows("runs", "run outcome") == "logs/a/logs/4021 failed;logs/c/logs/4021 unknown;");
  // Only the history file shows that the second copy is the same job.
  BOOST_TEST(has(rows("errors", "reason"), "logs/b/logs/4021: it is a copy"));
}

BOOST_AUTO_TEST_CASE(a_stray_file_does_not_hide_the_runs_below_it) {
  out("mkdir logs/spark; cp $SPARK logs/spark; cp $DUCC/logs/4021/work-item-state* logs");
  BOOST_TEST(rows("runs", "plugin") == "ducc;spark;");
}

BOOST_AUTO_TEST_CASE(unnamed_ducc_jobs_are_told_apart_by_their_annotators) {
  out("cp -r $DUCC/logs/4021 logs; cp -r logs/4021 logs/4022;"
      "python3 $SOURCE/tests/bench/grow_ducc.py --events 50 logs/4023");
  BOOST_TEST(out("analyzer fleet logs --format=tsv | tail -n +2 | cut -f4 | uniq -c | awk '{print "
                 "$1}' | xargs") == "2 1\n");
}

BOOST_AUTO_TEST_CASE(hccl_profiles_are_told_apart_by_their_ranks) {
  out("tar xf $HCCL; for d in a b servers; do cp -r profile logs/$d; done; cd logs; echo x > "
      "b/train.log;"
      "cd servers; mkdir -p s0/out s1/out; mv *_4100[0-3]_* s0/out; mv *_ascend_pt s1/out");
  BOOST_TEST(rows("runs", "run tasks warnings") ==
             "logs/a 1120 0;logs/b 1120 0;logs/servers 1120 0;");
  BOOST_TEST(rows("runs", "run", 0, "rm -r logs/a logs/b; analyzer fleet logs") == "logs/servers;");
  out("python3 $SOURCE/tests/bench/grow_hccl.py --events 1 --ranks 8 --layers 1 logs/merged");
  BOOST_TEST(rows("runs", "run warnings") == "logs/merged 0;logs/servers 0;");
}

BOOST_AUTO_TEST_CASE(every_format_has_the_reports) {
  add_samples();
  quiet(
      "for f in f.json f.db f.md f.html f.csv f.txt all/; do analyzer fleet logs -o $f || exit; "
      "done");
  BOOST_TEST(out("ls all | xargs") == "errors.csv hosts.csv runs.csv trends.csv waste.csv\n");
  BOOST_TEST(read("f.csv") == read("all/runs.csv"));
  BOOST_TEST(
      out("sqlite3 f.db 'SELECT name FROM sqlite_schema; SELECT sum(tasks) FROM runs' | xargs") ==
      "runs waste trends hosts errors 1469\n");
  BOOST_TEST(out("python3 -c 'import json; print(*json.load(open(\"f.json\"))[\"reports\"])'") ==
             "runs waste trends hosts errors\n");
  BOOST_TEST(has(read("f.md"), "| sales-report | spark | 1 |"));
  BOOST_TEST(has(read("f.html"), "5 runs of 5 jobs; 1 failed."));
  BOOST_TEST(has(quiet("analyzer fleet logs --report=runs"), "2026-12-24 08:13:20Z"));
  BOOST_TEST(rows("runs", "plugin", 0, "analyzer fleet logs --order-by=tasks:desc --limit=2") ==
             "hccl;ducc;");
  BOOST_TEST(quiet("analyzer fleet logs -j1 --format=json") == read("f.json"));
  BOOST_TEST(quiet("analyzer fleet logs --in-process --format=json") == read("f.json"));
}

BOOST_AUTO_TEST_CASE(an_inputs_text_stays_text) {
  trace("=\x1b[2J\xff.json", 10, 3);
  const std::string shown =
      on_terminal("cd logs; NO_COLOR=1 analyzer fleet *; NO_COLOR=1 analyzer fleet * --report=all");
  BOOST_TEST(has(shown, "=\\x1b[2J"));
  BOOST_TEST(lacks(shown, "\x1b[2J"));
  BOOST_TEST(has(quiet("cd logs; analyzer fleet * --format=csv"), "\n'=\x1b[2J\xef\xbf\xbd.json,"));
}

BOOST_AUTO_TEST_CASE(wrong_usage_is_told) {
  add_samples();
  for (const auto& [options, message] : {
           std::pair("", "usage: analyzer fleet"),
           {"logs --report=wast", "did you mean 'waste'"},
           {"logs --order-by=walls", "unknown column"},
           {"logs --format=trace", "a fleet has no trace format"},
           {"logs --where=status=failed", "--where does not apply to analyzer fleet"},
           {"map logs --format=csv", "go to fleet merge"},
           {"-", "read from folders"},
           {"logs -o logs/trace.json", "part of the input logs/trace.json"},
           {"map logs -o logs/jobstore/files/shared/config.pickle",
            "part of the input logs/jobstore"},
       }) {
    BOOST_TEST(has(err(2, std::string("analyzer fleet ") + options), message));
  }
  BOOST_TEST(has(err(2, "analyzer logs --cache c"), "--cache is for analyzer fleet"));
  BOOST_TEST(has(err(1, "mkdir void; echo old > f.csv; analyzer fleet void -o f.csv"),
                 "no run was found in void"));
  BOOST_TEST(read("f.csv") == "old\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace fleet_test
