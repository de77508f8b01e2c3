// `analyzer compare` on a saved result that was re-encoded. tests/cases/compare.case has the rest.
#include <fmt/format.h>

#include "base/strings.hpp"
#include "support/scratch.hpp"

namespace compare_test {
namespace {

struct Traces : Scratch {
  using Groups = std::vector<std::pair<std::string, std::vector<int>>>;

  // Writes a trace. Each group is a name and the seconds that its tasks took.
  void trace(const std::string& file, const Groups& groups) const {
    analyzer::Strings events;
    for (const auto& [name, tasks] : groups) {
      for (const int seconds : tasks) {
        events.push_back(
            fmt::format(R"({{"ph":"X","name":"{}","ts":0,"dur":{}000000}})", name, seconds));
      }
    }
    write(file, "[" + analyzer::join(events) + "]");
  }

  std::string verdict(const std::vector<int>& base, const std::vector<int>& now,
                      const std::string& options = "") const {
    trace("base", {{"g", base}});
    trace("new", {{"g", now}});
    return run("analyzer compare base new --format=csv " + options + " | tail -1 | cut -d, -f5")
        .out;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(compare, Traces)

BOOST_AUTO_TEST_CASE(a_saved_result_may_be_reformatted_compressed_or_piped) {
  verdict({100, 100}, {125, 125});
  quiet("analyzer base -o saved.json");
  const std::string plain = quiet("analyzer compare saved.json new --format=csv");
  BOOST_TEST(has(plain, "slower"));
  for (const std::string save :
       {"python3 -m json.tool --sort-keys", "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'", "gzip"}) {
    BOOST_TEST(quiet(save + " < saved.json | analyzer compare - new --format=csv") == plain);
  }
  BOOST_TEST(quiet("analyzer compare - new --format=csv < <(cat base)") == plain);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace compare_test
