// Finds the brackets outside strings, 64 bytes at a time, to skip values and to split documents.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace analyzer::json {

enum class Instructions { portable, avx2 };

// Returns the fastest instruction set that this processor supports.
Instructions best_instructions();

struct Extent {
  std::size_t bytes = 0;  // the container's length or, if it is not whole, how far the scan went
  bool is_whole = false;

  bool operator==(const Extent&) const = default;
};

// Measures the object or array at the start of the text. It is not whole if the text ends first or
// looks damaged. Signs of damage are a misplaced control character, and a string that begins right
// after a letter, which is how strings appear once a quote is lost.
Extent extent_of_container(std::string_view text, Instructions use = best_instructions());

// How a stretch of JSON changes the nesting.
struct Nesting {
  std::size_t closed = 0;           // how many containers it closes that were open before it
  std::vector<std::size_t> opened;  // the offsets of the containers that it leaves open
  std::size_t settled = 0;          // its length up to and including its last bracket
  bool operator==(const Nesting&) const = default;
};

// The text must begin outside any string.
Nesting nesting_of(std::string_view text, Instructions use = best_instructions());

}  // namespace analyzer::json
