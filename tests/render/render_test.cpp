#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include <boost/json/parse.hpp>

#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "render/formats.hpp"
#include "support/scratch.hpp"

namespace render_test {

using namespace analyzer;

namespace {

struct Rendering : Scratch {
  void add_run(const std::string& label, std::vector<Column> columns,
               const std::vector<std::vector<Value>>& rows) {
    TableBuilder table(std::move(columns), "r", "Title");
    for (const auto& row : rows) table.add(row);
    result.runs.push_back({.info = {.plugin = "p", .input = label},
                           .label = label,
                           .reports = {std::move(table).finish()}});
  }

  void add_texts(std::initializer_list<std::string_view> texts) {
    std::vector<std::vector<Value>> rows;
    for (const std::string_view text : texts) rows.push_back({text});
    add_run("in", {{"t"}}, rows);
  }

  std::string rendered(std::string_view format, Style style = {}) const {
    Output output(path("rendered"));
    find_named(formats(), format)->render(result, style, output);
    output.commit();
    return read("rendered");
  }

  Result result;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(render, Rendering)

BOOST_AUTO_TEST_CASE(csv_quotes_as_rfc_4180_says) {
  add_texts({"a,b", "say \"hi\"", "two\nlines", "é"});
  BOOST_TEST(rendered("csv") ==
             "t,run\r\n\"a,b\",in\r\n\"say \"\"hi\"\"\",in\r\n\"two\nlines\",in\r\né,in\r\n");
}

BOOST_AUTO_TEST_CASE(a_formula_stays_text_and_a_number_a_number) {
  add_texts({"=SUM(A1)", "+a", "-", "@x", "\tx", "-1.5e3", "-1+2", "-inf"});
  BOOST_TEST(rendered("tsv") ==
             "t\trun\n'=SUM(A1)\tin\n'+a\tin\n'-\tin\n'@x\tin\n'\\tx\tin\n-1.5e3\tin\n'-1+2\tin\n'-"
             "inf\tin\n");
  BOOST_TEST(has(rendered("csv"), "\n'=SUM(A1),in\r\n"));
}

BOOST_AUTO_TEST_CASE(runs_share_one_table_with_the_columns_of_all) {
  add_run("one", {{"a", Type::real}, {"b", Type::boolean}}, {{100.0, true}, {0.1, Value()}});
  add_run("two", {{"c", Type::integer}, {"a", Type::real}}, {{std::int64_t{-5}, 1e300}});
  BOOST_TEST(rendered("csv") == "a,b,c,run\r\n100.0,true,,one\r\n0.1,,,one\r\n1e+300,,-5,two\r\n");
}

BOOST_AUTO_TEST_CASE(a_row_that_begins_like_the_one_above_keeps_its_own_cells) {
  const std::string_view key = "a,b";
  add_run("in", {{"key"}, {"real", Type::real}, {"n", Type::integer}},
          {{key, 0.0, std::int64_t{1}},
           {key, -0.0, std::int64_t{1}},
           {key, Value(), std::int64_t{2}},
           {key, Value(), std::int64_t{2}},
           {Value(), Value(), std::int64_t{2}}});
  BOOST_TEST(rendered("csv") ==
             "key,real,n,run\r\n\"a,b\",0.0,1,in\r\n\"a,b\",-0.0,1,in\r\n\"a,b\",,2,in\r\n"
             "\"a,b\",,2,in\r\n,,2,in\r\n");
}

BOOST_AUTO_TEST_CASE(json_reads_back_with_its_types) {
  add_run("in", {{"t"}, {"n", Type::integer, "ns"}, {"r", Type::real}},
          {{"\"\\\x01é", std::int64_t{9007199254740993}, 100.0}, {Value(), Value(), Value()}});
  result.runs[0].info.settings["k"] = "v";
  result.runs[0].warnings = {"w"};
  result.errors = {{"lost", "why"}};
  BOOST_TEST(boost::json::parse(rendered("json")) == boost::json::parse(R"(
    {"schema_version": 1,
     "runs": [{"plugin": "p", "input": "in", "name": "", "complete": true,
               "outcome": "unknown", "cause": null, "clock": "relative", "attributes": {},
               "settings": {"k": "v"}, "findings": [], "warnings": ["w"],
               "reports": {"r": {
                 "columns": [{"name": "t", "type": "text", "unit": ""},
                             {"name": "n", "type": "integer", "unit": "ns"},
                             {"name": "r", "type": "real", "unit": ""}],
                 "rows": [["\"\\\u0001é", 9007199254740993, 100.0], [null, null, null]]}}}],
     "errors": [{"input": "lost", "message": "why"}]})"));
}

BOOST_AUTO_TEST_CASE(markdown_shows_names_as_they_are) {
  add_texts({"a|b\n<img> [x](y) *z* _u_ snake_case"});
  BOOST_TEST(rendered("markdown") ==
             "# in (p)\n\n## r\n\n| t |\n| --- |\n"
             "| a\\|b\\\\n\\<img\\> \\[x\\](y) \\*z\\* \\_u\\_ snake_case |\n");
}

BOOST_AUTO_TEST_CASE(text_aligns_by_width_and_continues_below_what_does_not_fit) {
  add_run("in", {{"name"}, {"time", Type::integer, "ns"}, {"size", Type::real, "KiB"}},
          {{"比对样本", std::int64_t{1'500'000}, 2.5}, {"\x1b", Value(), 10.0}});
  BOOST_TEST(rendered("text") ==
             "r: Title\n"
             "  name         time     size\n"
             "  比对样本  1.50 ms  2.5 KiB\n"
             "  \\x1b            -   10 KiB\n");
  BOOST_TEST(
      has(rendered("text", {.width = 20}), "-\n\n  name         size\n  比对样本  2.5 KiB\n"));
}

BOOST_AUTO_TEST_CASE(human_units_round_across_their_edges) {
  BOOST_TEST(human_duration(0) == "0 s");
  BOOST_TEST(human_duration(999) == "999 ns");
  BOOST_TEST(human_duration(999'600) == "1.00 ms");
  BOOST_TEST(human_duration(9.996e9) == "10.0 s");
  BOOST_TEST(human_duration(59.96e9) == "1m 00s");
  BOOST_TEST(human_duration(3599.6e9) == "1h 00m");
  BOOST_TEST(human_duration(1204 * 3600e9) == "1,204 h");
  BOOST_TEST(human_bytes(1023) == "1023 B");
  BOOST_TEST(human_bytes(1048575) == "1.00 MiB");
  BOOST_TEST(human_percent(0.0001) == "<0.1%");
  BOOST_TEST(human_percent(0.004) == "0.4%");
  BOOST_TEST(human_count(-123456) == "-123,456");
  BOOST_TEST(count_with_noun(2, "process") == "2 processes");
}

BOOST_AUTO_TEST_CASE(output_that_is_not_committed_leaves_the_old_file_alone) {
  write("kept", "old");
  Output(path("kept")).write(std::string(1 << 20, 'x'));
  BOOST_TEST(out("ls -A; cat kept") == "kept\nold");
}

BOOST_AUTO_TEST_CASE(an_interrupt_leaves_no_unfinished_file) {
  const pid_t child = ::fork();
  if (child == 0) {
    handle_interrupts();
    const Output output(path("new"));
    ::_exit(std::raise(SIGTERM));
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  BOOST_TEST(WIFSIGNALED(status));
  BOOST_TEST(out("ls -A") == "");
}

BOOST_AUTO_TEST_CASE(one_long_cell_does_not_widen_every_row) {
  const std::string trace(10'000, 'x');
  add_run("in", {{"a"}, {"b"}}, {{trace, "1"}, {"short", "2"}});
  BOOST_TEST(has(rendered("text"), trace + "  1\n  short" + std::string(117, ' ') + "2\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace render_test
