// Saved output of `toil stats --raw` as an input. tests/cases has most of the toil plugin's tests.
#include "support/scratch.hpp"

namespace toil_test {
namespace {

std::string answer(const std::string& name) {
  return file_bytes(SOURCE_DIR "/tests/fixtures/toil/" + name);
}

struct Sample : Scratch {
  std::string toil(const std::string& arguments) const {
    return quiet("analyzer --plugin=toil " + arguments);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(toil, Sample)

BOOST_AUTO_TEST_CASE(saved_raw_output_gives_the_same_layouts) {
  write("clean.json", answer("sample-raw.json"));
  out("{ printf '\\xef\\xbb\\xbf[I] Gathering stats\\n  {options}\\n'; cat clean.json; } | sed "
      "'s/$/\\r/' > log;"
      "python3 -m json.tool --sort-keys --compact clean.json | bzip2 > sorted");
  for (const std::string input : {"clean.json", "log", "sorted", "- < clean.json"}) {
    BOOST_TEST(quiet("analyzer --format=classic " + input) == answer("sample.txt"));
    BOOST_TEST(toil("--raw " + input) == answer("sample-raw.json"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace toil_test
