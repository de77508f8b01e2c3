#include "plugins/ducc/job.hpp"

namespace ducc_files_test {

BOOST_FIXTURE_TEST_SUITE(ducc, DuccJob)

BOOST_AUTO_TEST_CASE(every_layout_gives_the_same_items_under_any_name) {
  write("map", fmt::format(R"({{"2":{},"1":{}}})", item(2), item(1)));
  write("array", fmt::format("[\n  {},\n  {}\n]", item(2), item(1)));
  write("lines", fmt::format("\xef\xbb\xbf{}\r\n\r\n{}", item(2), item(1)));
  write("joined", item(2) + " " + item(1));
  out("tail -c +4 lines | sed 's/,/,\\n  /g; s/{/{\\n  /; s/}/\\n}/' > pretty; gzip < map > "
      "zipped");
  for (const char* file : {"map", "array", "lines", "joined", "pretty", "zipped", "- < zipped"}) {
    BOOST_TEST(quiet(fmt::format("analyzer --plugin=ducc -csv -report workitems {}", file)) ==
                   "1\tdoc1\tended\t10\t90\tn1\t70\n2\tdoc2\tended\t10\t90\tn1\t70\n",
               file);
  }
}

// A JVM wrote these two from DUCC's classes.
BOOST_AUTO_TEST_CASE(serialised_work_items_and_summary) {
  const std::string folder = "\"$SOURCE/tests/plugins/ducc/fixtures\"";
  BOOST_TEST(out("analyzer --plugin=ducc -csv -report workitems " + folder + " | tr '\\0' 0") ==
             "1\tcafé 🧬\tended\t10\t490\t192.0.2.1\t70\n2\ta0b\terror\t20\t80\t192.0.2.1\t70\n"
             "3\t<n/a>\tqueued\t300\t0\t<unassigned>\t<n/a>\n");
  const std::string from_json = quiet("analyzer --format=classic $DUCC");
  BOOST_TEST(has(from_json, "Size: 6 CASCount: 238"));
  BOOST_TEST(out("analyzer --format=classic " + folder) == from_json);
}

BOOST_AUTO_TEST_CASE(a_list_that_is_cut_at_a_line_end_is_known_by_the_summarys_count) {
  items({item(1)});
  summary({annotator("/a", "a", 5)});
  BOOST_TEST(has(err(0, "analyzer 7"), "the summary counts 2, but there are 1 in work-item-state"));
  BOOST_TEST(cells("7", "overview", "3") == "false;");
}

BOOST_AUTO_TEST_CASE(a_backup_of_the_history_does_not_part_it_from_its_job) {
  out("cp -r $DUCC s; cp s/ducc_home/history/jobs/4021.dwj{,.bak}");
  BOOST_TEST(has(cells("s", "overview", "4,8"), cells("$DUCC", "overview", "4,8")));
}

BOOST_AUTO_TEST_CASE(counters_may_be_bare) {
  write("s", double_quoted("{'casCount':3,'map':{'/a':{'analysisTime':8,'analysisTimeMax':5,"
                           "'analysisTimeMin':1,'numProcessed':3,'analysisTasks':4,'name':'a'}}}"));
  BOOST_TEST(cells("s", "summary", "1-7") == "8 5 1 3 /a a 4;");
}

BOOST_AUTO_TEST_CASE(the_first_source_with_items_is_the_jobs) {
  write("7/work-item-status.json", "{\"5\":" + item(5) + "}");
  write("7/work-item-state.json", "");
  BOOST_TEST(seqs() == "5;");
  write("7/work-item-status.json.gz", "{\"4\":" + item(4) + "}");
  BOOST_TEST(seqs() == "4;");
  items({item(3)});
  write("7/work-item-state.json.gz", "[]");
  BOOST_TEST(seqs() == "3;");
  write("7/work-item-state.json.gz", "[" + item(2) + "]");
  BOOST_TEST(seqs() == "2;");
}

BOOST_AUTO_TEST_CASE(a_finished_record_replaces_a_stale_active_one) {
  write("7/work-item-state.active.json", item(1, ",'state':'operating'", 9000, -1) + "\n" +
                                             item(2, ",'state':'operating'", 1020, -1));
  items({item(1)});
  const std::string rows = "1 ended 90;2 operating 80;";
  BOOST_TEST(cells("7", "workitems", "1,3,5") == rows);
  BOOST_TEST(seqs("7/work-item-state.json") == "1;");
  out("gzip 7/*");
  BOOST_TEST(cells("7", "workitems", "1,3,5") == rows);
}

BOOST_AUTO_TEST_CASE(a_job_is_named_in_many_ways) {
  items({item(1)});
  out("mkdir logs; cp -r 7 logs; cp -r $DUCC/logs/4021 logs; tar czf 7.tgz 7");
  for (const char* input : {"-job 7", "-directory logs -job 7", "--directory=logs/ --job=7",
                            "-job 7 logs", "7.tgz", "7/"}) {
    BOOST_TEST(seqs(fmt::format("--plugin=ducc {}", input)) == "1;", input);
  }
  BOOST_TEST(quiet("cd 7; analyzer --plugin=ducc -csv -report workitems | cut -f2") == "doc1\n");
  BOOST_TEST(cells("logs", "overview", "2,8") == "4021 240;7 1;");
  BOOST_TEST(
      has(err(1, "analyzer --plugin=ducc -directory logs -job 8"), "logs/8: no such folder"));
  BOOST_TEST(has(err(1, "analyzer --plugin=ducc -job 8 logs"), "holds no job 8"));
}

BOOST_AUTO_TEST_CASE(a_missing_file_costs_only_its_report_and_is_named) {
  items({item(1)});
  const Ran ran = run("analyzer --plugin=ducc -csv -report summary,workitems,processes 7");
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(ran.out == "0,0\n1\tdoc1\tended\t10\t90\tn1\t70\n");
  BOOST_TEST(has(ran.err, "it lacks job-performance-summary.json.gz"));
  BOOST_TEST(has(ran.err, "needs history/jobs/7.dwj: set DUCC_HOME"));
  BOOST_TEST(has(err(1, "DUCC_HOME=h analyzer --report=job 7"), "no h/history/jobs/7.dwj"));
  BOOST_TEST(lacks(quiet("analyzer 7"), "processes"));
}

BOOST_AUTO_TEST_CASE(an_unusable_file_costs_only_its_report) {
  items({item(1)});
  write("7/job-performance-summary.json.gz", "<html>");
  BOOST_TEST(seqs() == "1;");
  const std::string cause = "summary.json.gz: line 1, byte 0: it is no DUCC file";
  BOOST_TEST(has(err(0, "analyzer --report=workitems 7"), cause));
  BOOST_TEST(has(err(1, "analyzer --report=summary 7"), "no report 'summary'"));
  BOOST_TEST(has(err(1, "analyzer --format=classic 7"), cause));
  summary({annotator("/a", "a", 3)});
  BOOST_TEST(cells("7", "summary", "1") == "3;");
}

BOOST_AUTO_TEST_CASE(what_holds_nothing_is_refused_with_its_cause) {
  write("8/jd.out.log", "text");
  write("9/work-item-state.json.gz", "");
  write("9/work-item-state.active.json", "");
  write("other", R"({"a": 1})");
  write("none", "[]");
  for (const auto& [input, cause] : {std::pair("8", "8: it holds no DUCC statistics"),
                                     std::pair("9", "9/work-item-state.json.gz: the file is empty"),
                                     std::pair("other", "other: it is JSON, but holds no DUCC"),
                                     std::pair("none", "none: it holds no records")}) {
    BOOST_TEST(has(err(1, fmt::format("analyzer --plugin=ducc {}", input)), cause));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_line_costs_only_its_record) {
  items({"ate\":\"ended\"}", item(1), R"({"seqNo":"2","wiId":)", item(3),
         item(4, ",'millisAtFinish':'noon'"), item(5, ",'seqNo':'x'"), item(6, ",'state':'odd'"),
         item(7, ",'millisAtStart':1e17"), item(8).substr(0, 30)});
  BOOST_TEST(cells("7", "workitems", "1,3") == "1 ended;3 ended;6 unknown;");
  const std::string warnings = err(0, "analyzer 7");
  for (const char* part : {"line 1, byte 0: invalid JSON",
                           "line 3, byte 171: the JSON is truncated", "no valid millisAtFinish",
                           "no valid seqNo", "unknown: odd", "no valid millisAtStart", "line 9,"}) {
    BOOST_TEST(has(warnings, part));
  }
}

BOOST_AUTO_TEST_CASE(damage_in_the_middle_costs_one_record_in_every_layout) {
  const std::string cut = item(2).substr(0, 25);
  write("map", fmt::format(R"({{"1":{},"2":{}","?,"3":{}}})", item(1), cut, item(3)));
  write("array", fmt::format(R"([{},{}"?,{}])", item(1), cut, item(3)));
  write("lines", item(1) + "\n" + cut + item(3));
  for (const std::string file : {"map", "array", "lines"}) {
    BOOST_TEST(cells(file, "events", "2") == "doc1;doc3;", file);
    BOOST_TEST(cells(file, "overview", "3") == "false;", file);
  }
}

BOOST_AUTO_TEST_CASE(an_empty_list_is_no_damage_unless_the_summary_counts_items) {
  write("7/work-item-state.json", "");
  write("7/work-item-state.active.json", "");
  BOOST_TEST(has(quiet("analyzer 7"), "No tasks"));
  BOOST_TEST(has(err(1, "analyzer 7/*active*"), "as no work item is unfinished"));
  summary({annotator("/a", "a", 3)});
  const std::string warning = "the summary counts 2, but there are none in work-item-state.json";
  BOOST_TEST(has(err(0, "analyzer 7"), warning));
  BOOST_TEST(has(err(0, "rm 7/work-item-state.json; analyzer 7"), warning));
  // A serialised map without entries: its class, a null comparator, and the null key.
  out("mkdir 8; f=\"$SOURCE/tests/plugins/ducc/fixtures/work-item-status.ser\"; "
      "n=$(grep -abo 'xpp' \"$f\" | sed -n '1s/:.*//p'); "
      "(head -c $n \"$f\"; printf xpppx) > 8/work-item-status.ser");
  BOOST_TEST(quiet("analyzer --plugin=ducc -csv -report workitems 8") == "");
}

BOOST_AUTO_TEST_CASE(stray_files_hide_no_job_and_are_no_jobs) {
  items({item(1)});
  write("job-performance-summary.json", R"({"map":{},"casCount":0})");
  write("a.json", R"({"casCount":3})");
  write("b.json", R"({"millisAtLaunch":3})");
  BOOST_TEST(cells(".", "overview", "2,8") == "7 1;job-performance-summary.json 0;");
}

BOOST_AUTO_TEST_CASE(a_cut_at_any_byte_keeps_the_whole_records) {
  for (const std::string& text : {fmt::format(R"({{"1":{},"2":{}}})", item(1), item(2)),
                                  fmt::format("[{},{}]", item(1), item(2))}) {
    const std::size_t first_end = text.find('}') + 1;
    std::string expected;
    for (std::size_t size = first_end; size < text.size(); ++size) {
      write(fmt::format("cut/{}", size), text.substr(0, size));
      expected += size < text.size() - 1 ? "false 1;" : "false 2;";
    }
    BOOST_TEST(cells("cut", "overview", "3,8") == expected);
    out("rm -r cut");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ducc_files_test
