// Names that could break out of any format go in, and other parsers than ours read them back.
#include <boost/json/serialize.hpp>

#include "properties/properties.hpp"

namespace properties_round_trip_test {
namespace {

struct RoundTrip : Seeded {
  std::string odd_name() {
    static const analyzer::Strings pieces{"a",
                                          "7",
                                          " ",
                                          ",",
                                          "\"",
                                          "'",
                                          "\\",
                                          "|",
                                          "\t",
                                          "\n",
                                          "\r",
                                          "\x1b[2J",
                                          "\u009b",
                                          "\xe2\x80\xae",
                                          "é",
                                          "日",
                                          "🧬",
                                          "=",
                                          "-",
                                          "@",
                                          "*",
                                          "`",
                                          "&lt;",
                                          "<!--",
                                          "</script>",
                                          "\\n",
                                          std::string(1, '\0')};
    std::string name;
    for (std::size_t left = 1 + below(5); left > 0; --left) name += pieces[below(pieces.size())];
    return name;
  }

  std::string odd_trace() {
    boost::json::array events;
    for (int i = 0; i < 150; ++i) {
      events.push_back({{"ph", "X"},
                        {"name", odd_name()},
                        {"tid", i},
                        {"ts", below(99)},
                        {"dur", 1 + below(9999)}});
    }
    return boost::json::serialize(events);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(round_trip, RoundTrip)

BOOST_AUTO_TEST_CASE(every_format_gives_the_names_and_figures_back) {
  for (std::size_t round = 0; round < rounds(3); ++round) {
    write("in.json", odd_trace());
    BOOST_TEST(quiet("python3 -B $SOURCE/tests/properties/read_back.py in.json") ==
               "csv html json markdown sqlite text trace tsv\n");
  }
}

BOOST_AUTO_TEST_CASE(a_saved_result_is_the_result) {
  const auto check = [](const std::string& plugin, const fuzz::Files& files) {
    const analyzer::Result result = fuzz::analysed(plugin, files);
    for (const char* format : {"json", "sqlite"}) {
      BOOST_TEST(same(all_of("", {{"in", fuzz::rendered(result, format)}}),
                      fuzz::rendered(result, "json")));
    }
  };
  for_each_input(check);
  check("chrome", {{"in", odd_trace()}});
}

BOOST_AUTO_TEST_CASE(no_command_lets_a_name_steer_the_terminal) {
  write("logs/\x1b[2J\u009b\xe2\x80\xae.json", odd_trace());
  write("logs/\x1b[2J.gz", "\x1f\x8b cut");
  write("logs/\x1b[2J.txt", "\x1b[2J");
  const std::string shown = on_terminal(
      "export NO_COLOR=1; analyzer logs; analyzer logs/*; analyzer compare logs/*.json logs/*.json;"
      "for f in text json csv tsv markdown html; do analyzer logs --format=$f --report=all;"
      " analyzer fleet logs --format=$f; analyzer query 'SELECT * FROM events' logs --format=$f; "
      "done;"
      "analyzer logs --format=trace; analyzer fleet find logs; analyzer fleet map logs;"
      "analyzer --where $'\\e[2J=1' logs; analyzer $'--\\e[2J'; true");
  BOOST_TEST(has(shown, "\\x1b[2J"));
  for (const char* steering : {"\x1b[2J", "\u009b", "\xe2\x80\xae"}) {
    BOOST_TEST(shown.find(steering) == std::string::npos);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace properties_round_trip_test
