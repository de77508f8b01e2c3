// Finds the brackets that stand outside strings, 64 bytes at a time.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace analyzer::json {

enum class Instructions { portable, avx2 };

// The fastest that this processor has.
Instructions best_instructions();

struct Extent {
  std::size_t bytes = 0;  // unless it is whole, how far the scan went
  bool is_whole = false;

  bool operator==(const Extent&) const = default;
};

// Of the object or array that begins the text. It is not whole if the text ends first, or shows a
// sign of damage: a control character out of place, or a string that begins straight after a word,
// as they all do once a quote is lost.
Extent extent_of_container(std::string_view text, Instructions use = best_instructions());

// What a stretch of JSON does to the nesting.
struct Nesting {
  std::size_t closed = 0;           // of the containers that were open before it
  std::vector<std::size_t> opened;  // where those begin that it leaves open
  std::size_t settled = 0;          // the bytes up to and with its last bracket
  bool operator==(const Nesting&) const = default;
};

// The text begins outside any string.
Nesting nesting_of(std::string_view text, Instructions use = best_instructions());

}  // namespace analyzer::json
