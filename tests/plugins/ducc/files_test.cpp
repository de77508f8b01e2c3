// DUCC's layouts of work items, whole and cut. tests/cases has the plugin's other tests of files.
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

BOOST_AUTO_TEST_CASE(a_cut_at_any_byte_keeps_the_whole_records) {
  for (const std::string& text : {fmt::format(R"({{"1":{},"2":{}}})", item(1), item(2)),
                                  fmt::format("[{},{}]", item(1), item(2))}) {
    const std::size_t first_end = text.find('}') + 1;
    std::string expected;
    for (std::size_t size = first_end; size < text.size(); ++size) {
      write(fmt::format("cut/{}", size), text.substr(0, size));
      expected += size < text.size() - 1 ? "false 1;" : "false 2;";
    }
    BOOST_TEST(cells("cut", "overview", "complete tasks") == expected);
    out("rm -r cut");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ducc_files_test
