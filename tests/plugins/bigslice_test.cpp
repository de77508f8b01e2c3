// Bigslice traces that are cut, re-saved or very long. tests/cases has the plugin's other tests.
#include <fmt/format.h>

#include "base/strings.hpp"
#include "support/scratch.hpp"

namespace bigslice_test {
namespace {

std::string task(std::string_view name) {
  return fmt::format(R"({{"pid":1,"ts":0,"ph":"X","dur":1,"name":"{}","cat":"task","args":{{}}}})",
                     name);
}

constexpr const char* machine =
    R"({"pid":1,"ph":"M","name":"process_name","args":{"name":"https://m/"}})";

struct Trace : Scratch {
  void trace(const analyzer::Strings& events) const {
    write("t", R"({"traceEvents":[)" + analyzer::join(events, ",") + "]}");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(bigslice, Trace)

BOOST_AUTO_TEST_CASE(every_cut_gives_the_whole_events_and_a_warning) {
  trace({task("inv1_a@2:0"), task("inv1_a@2:1")});
  const std::string whole = read("t");
  std::string expected;
  for (std::size_t size = whole.find('[') + 1; size < whole.size(); ++size) {
    write(fmt::format("cuts/{:03}", size), whole.substr(0, size));
    expected += std::to_string((size >= whole.find("}}") + 2) + (size >= whole.size() - 2));
  }
  BOOST_TEST(out("analyzer --report=overview --format=csv cuts/* 2>warnings | grep ,false, | cut "
                 "-d, -f8 | tr -d '\\n'") == expected);
  BOOST_TEST(out("grep -c truncated warnings") == std::to_string(expected.size()) + "\n");
}

BOOST_AUTO_TEST_CASE(a_trace_that_an_editor_saved_reads_the_same) {
  const std::string report = "analyzer --report=groups,ops,invocations --format=csv";
  BOOST_TEST(quiet("{ printf '\\xef\\xbb\\xbf'; python3 -m json.tool --sort-keys $BIGSLICE | sed "
                   "'s/$/\\r/'; } | " +
                   report) == quiet(report + " < $BIGSLICE"));
}

BOOST_AUTO_TEST_CASE(many_machines_do_not_hide_the_format) {
  analyzer::Strings events(70'000, machine);
  events.push_back(task("inv1_a@1:0"));
  trace(events);
  BOOST_TEST(cells("t", "groups", "group") == "inv1/a;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace bigslice_test
