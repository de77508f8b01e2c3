// Finds what Python's json module writes and Boost.JSON rejects, in text that comes in pieces.
#pragma once

#include <span>
#include <string_view>

namespace analyzer::json {

// Replaces each escape of a lone surrogate with \ufffd. Returns how many bytes are final: an escape
// near the end must wait for more text, unless `last` is set.
std::size_t repair_surrogates(std::span<char> bytes, bool last);

// Returns NaN, Infinity or -Infinity if the text begins with that word, or else an empty string.
std::string_view non_finite_at(std::string_view text);
// Returns where the next such word begins, after the first byte, or else the text's size.
std::size_t next_non_finite(std::string_view text);
// Returns how many bytes at the end of the text may be the start of such a word.
std::size_t unfinished_non_finite(std::string_view text);

}  // namespace analyzer::json
