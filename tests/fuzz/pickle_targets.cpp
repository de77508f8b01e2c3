// The target for Toil's reader of Python's pickles.
#include <analyzer/sdk/base.hpp>

#include "fuzz/targets.hpp"
#include "toil/pickle.hpp"

namespace fuzz {
namespace {

void read_pickle(std::string_view bytes) {
  try {
    std::size_t listed_bytes = 0;
    for (const analyzer::Strings& texts : toil::unpickle(bytes, "l").text_lists) {
      for (const std::string& text : texts) listed_bytes += 1 + text.size();
    }
    require(listed_bytes <= 2 * bytes.size(), "shared references multiply the lists");
  } catch (const analyzer::sdk::Error& error) {
    require(error.place().offset <= std::ssize(bytes), "the error lies beyond the input");
  }
}

// The target `toil` has a whole real pickle among its seeds.
analyzer::Strings pickle_seeds() {
  using namespace std::string_literals;
  return {"cm\nC\n)R(dp0\nVa\nI1\nsS'b'\nF0.5\nsb.", "N}(U\1l]q\0(](U\1xeh\0eub."s,
          "\x80\5\x95--------\x8c\1m\x94\x8c\1C\x93)\x81}(\x8c\1iJ1234\x8c\1rG12345678"
          "\x8c\1t\x88\x8c\1n\x8a\2ab\x8c\1l]\x8f(h\0\x90\x61ub."s};
}

}  // namespace

std::vector<Target> pickle_targets() {
  return {{"pickle", "plugins/toil/pickle", pickle_seeds, read_pickle}};
}

}  // namespace fuzz
