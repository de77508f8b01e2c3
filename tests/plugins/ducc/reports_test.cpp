#include "plugins/ducc/job.hpp"

namespace ducc_reports_test {

BOOST_FIXTURE_TEST_SUITE(ducc, DuccJob)

BOOST_AUTO_TEST_CASE(the_screen_of_the_sample_is_the_one_in_the_manual) {
  const std::string screen = quiet("cd \"$SOURCE\"; analyzer plugins/ducc/sample");
  BOOST_TEST(has(file_bytes(SOURCE_DIR "/plugins/ducc/README.md"), screen));
  BOOST_TEST(has(screen, "240 tasks (2 failed) on 4 nodes"));
}

BOOST_AUTO_TEST_CASE(the_classic_summary_pads_names_in_utf16_units) {
  items({item(1), item(2)});
  summary({annotator("/é", "x", 5), annotator("/🧬🧬", "y", 70)});
  BOOST_TEST(quiet("analyzer --format=classic 7") ==
             "Size: 2 CASCount: 2\n"
             "      Total Time         Max Time         Min Time  Items Processed Name \n"
             "      ----------         --------         --------  --------------- -----\n"
             "              70                9                1                2 /🧬🧬\n"
             "               5                9                1                2 /é   \n");
  BOOST_TEST(quiet("analyzer --plugin=ducc -csv 7") ==
             "2,2\n70\t9\t1\t2\t/🧬🧬\n5\t9\t1\t2\t/é\n");
}

BOOST_AUTO_TEST_CASE(classic_work_items_have_texts_for_what_is_absent) {
  items(
      {item(123456, ",'wiId':'🧬'"),
       R"({"seqNo":"2","state":"lost","millisAtStart":1040,"millisAtOperating":-1,"millisAtFinish":-1})"});
  BOOST_TEST(quiet("analyzer --format=classic --report=workitems 7") ==
             "  Seq    Id      State            QTime         ProcTime         Node   PID\n"
             "----- ----- ---------- ---------------- ---------------- ------------ -----\n"
             "    2 <n/a>       lost               60                0 <unassigned> <n/a>\n"
             "123456    🧬      ended               10               90           n1    70\n");
  BOOST_TEST(cells("7", "workitems", "1-7") == "2  lost 60 0  ;123456 🧬 ended 10 90 n1 70;");
}

BOOST_AUTO_TEST_CASE(each_summary_key_sorts_and_ties_go_by_name) {
  summary({annotator("/c", "A", 5'000'000'000, 1, 3, 7), annotator("/a", "C", 6, 3, -1, 7),
           annotator("/b", "B", 7, 2, 4, 8)});
  for (const auto& [key, order] : {std::pair("total", "/c;/b;/a;"), std::pair("max", "/a;/b;/c;"),
                                   std::pair("min", "/a;/c;/b;"), std::pair("items", "/b;/a;/c;"),
                                   std::pair("name", "/c;/b;/a;")}) {
    BOOST_TEST(cells(fmt::format("--plugin=ducc -sort {} 7", key), "summary", "5") == order, key);
  }
}

BOOST_AUTO_TEST_CASE(each_item_key_sorts_and_ties_go_by_sequence) {
  items({item(10, ",'wiId':'～','node':'n10','pid':'9'", 1030, 1040),
         item(9, ",'wiId':'🧬','node':'n2','pid':'None','state':'error'", 1020, 1500),
         item(2, ",'wiId':'b','node':'n2','pid':'100','state':'lost'", 1030, 1050),
         item(3, ",'wiId':'a','node':'n1','pid':'x'", 1090, 1110)});
  for (const auto& [key, order] : {std::pair("seq", "2;3;9;10;"), std::pair("id", "3;2;9;10;"),
                                   std::pair("state", "3;10;9;2;"), std::pair("qtime", "3;2;10;9;"),
                                   std::pair("ptime", "9;2;3;10;"), std::pair("node", "3;10;2;9;"),
                                   std::pair("pid", "10;2;3;9;")}) {
    BOOST_TEST(seqs(fmt::format("--plugin=ducc --sort={} 7", key)) == order, key);
  }
}

BOOST_AUTO_TEST_CASE(wrong_flags_exit_2) {
  items({item(1)});
  for (const auto& [flags, message] :
       {std::pair("-report summary -sort ptime 7", "use one of total, max, min, items, name"),
        std::pair("-csv -sort ptime 7", "'ptime' is no key"),
        std::pair("-report processes -sort total 7", "use one of seq, id,"),
        std::pair("-directory .", "--directory needs --job"),
        std::pair("-directory . -job 7 7", "either --directory or an INPUT"),
        std::pair("--now=noon 7", "'noon' is no time"),
        std::pair("-csv -report job 7", "no classic layout")}) {
    BOOST_TEST(has(err(2, fmt::format("analyzer --plugin=ducc {}", flags)), message));
  }
}

BOOST_AUTO_TEST_CASE(unfinished_items_run_to_the_latest_record_or_to_now) {
  items({item(1, "", 1010, 1700), item(2, ",'state':'operating'", 1200, -1),
         item(3, ",'state':'queued'", -1, -1)});
  BOOST_TEST(cells("7", "workitems", "4,5") == "10 690;200 500;700 0;");
  BOOST_TEST(cells("--plugin=ducc --now=1100 7", "workitems", "4,5") == "10 690;200 0;100 0;");
  BOOST_TEST(has(err(0, "analyzer 7"), "2 of 3 work items are unfinished"));
}

BOOST_AUTO_TEST_CASE(work_items_are_tasks_on_their_nodes) {
  items({item(1, ",'tid':'21'"), item(2, ",'state':'error','node':'None','pid':'None'", -1, 1100),
         item(3, ",'state':'preempt','wiId':''"), item(4, ",'state':'lost'")});
  BOOST_TEST(cells("7", "events", "2-8,11-14") ==
             "doc1 work items n1 1010000000 90000000 ok  70 21 10000000 1;"
             "doc2 work items   0 failed error   100000000 2;"
             "work item 3 work items n1 1010000000 90000000 unfinished preempt 70  10000000 3;"
             "doc4 work items n1 1010000000 90000000 failed lost 70  10000000 4;");
  BOOST_TEST(cells("7", "resources", "1,2,5") == "n1 node 3;");
  BOOST_TEST(cells("7", "overview", "4,6,7") == "unknown 1000000000 100000000;");
}

BOOST_AUTO_TEST_CASE(the_pipelines_total_is_a_row_but_no_annotator) {
  summary(
      {annotator("", "TOTALS", 41), annotator("/a", "a", 30), annotator("/b", "b", 10, -1, -1)});
  BOOST_TEST(cells("7", "summary", "1,6") == "41 TOTALS;30 a;10 b;");
  BOOST_TEST(cells("7", "breakdown", "1,2,7,8") ==
             "annotator /a 30000000 0.75;annotator /b 10000000 0.25;");
  BOOST_TEST(cells("7", "groups", "1") == "");
}

BOOST_AUTO_TEST_CASE(a_clock_that_went_back_shows_only_in_the_classic_layout) {
  items({item(1, "", 1050, 1020)});
  BOOST_TEST(cells("7", "workitems", "5") == ";");
  BOOST_TEST(has(out("analyzer 7 --format=classic --report=workitems"), " -30 "));
  BOOST_TEST(cells("7", "groups", "8") == ";");
  BOOST_TEST(has(err(0, "analyzer 7"), "1 task with an end before its start"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ducc_reports_test
