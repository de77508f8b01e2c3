// The vector and portable scans of JSON text must agree with a plain scan, byte by byte.
#include "json/scan.hpp"

#include <random>

#include "support/scratch.hpp"

namespace sdk_scan_test {

using namespace analyzer::json;
using analyzer::json::Extent;  // The core has an Extent too.

namespace {

// The plain scan, which defines the right answer.
Nesting plain_nesting(std::string_view text) {
  Nesting nesting;
  bool in_string = false;
  bool escaped = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char each = text[at];
    if (each == '"' && !escaped) in_string = !in_string;
    escaped = each == '\\' && !escaped;
    if (in_string || std::string_view("[]{}").find(each) == std::string_view::npos) continue;
    nesting.settled = at + 1;
    if (each == '[' || each == '{') {
      nesting.opened.push_back(at);
    } else if (nesting.opened.empty()) {
      ++nesting.closed;
    } else {
      nesting.opened.pop_back();
    }
  }
  return nesting;
}

const std::vector<Instructions> all_instructions{Instructions::portable, best_instructions()};

}  // namespace

BOOST_AUTO_TEST_SUITE(sdk)

BOOST_AUTO_TEST_CASE(a_run_of_backslashes_may_cross_the_edges_of_chunks) {
  for (std::size_t before = 0; before < 66; ++before) {
    for (const std::size_t run : {0, 1, 2, 3, 4, 5, 62, 63, 64, 65, 127, 128, 129}) {
      // After an odd number of backslashes, the first quote and the next bracket are in the string.
      const std::string head = "[\"" + std::string(before, 'x') + std::string(run, '\\') + "\"]";
      const std::string text = head + "\"] ";
      const Extent expected{head.size() + (run % 2 == 1 ? 2 : 0), true};
      for (const Instructions use : all_instructions) {
        BOOST_TEST((extent_of_container(text, use) == expected), text);
        BOOST_TEST(nesting_of(text, use).settled == expected.bytes, text);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(vector_and_portable_scans_agree_on_any_bytes) {
  std::mt19937 random(1);
  const std::string common = "\"\"\\\\[]{}[{ :,1a\n";
  for (int round = 0; round < 3000; ++round) {
    std::string text = "[";
    for (std::size_t left = random() % 300; left > 0; --left) {
      text += random() % 16 == 0 ? static_cast<char>(random()) : common[random() % common.size()];
    }
    const Nesting expected = plain_nesting(text);
    for (const Instructions use : all_instructions) BOOST_TEST((nesting_of(text, use) == expected));
    BOOST_TEST((extent_of_container(text) == extent_of_container(text, Instructions::portable)));
  }
}

BOOST_AUTO_TEST_CASE(a_container_that_is_cut_or_damaged_is_not_stepped_over) {
  for (const Instructions use : all_instructions) {
    BOOST_TEST((extent_of_container("{\"a\": [1,\r\n\t{}]}, 2", use) == Extent{16, true}));
    for (const char* text : {R"({"a": [1])", R"({"a: 1, "b": 2, "c: 3})", "[\"a\nb\"]", "[\1]"}) {
      BOOST_TEST(!extent_of_container(text, use).is_whole, text);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sdk_scan_test
