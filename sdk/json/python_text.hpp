// Finds what Python's json module writes and Boost.JSON rejects, in text that comes in pieces.
#pragma once

#include <span>
#include <string_view>

namespace analyzer::json {

// Replaces the escapes of lone surrogates. Returns how much is settled: an escape near the end must
// wait for more text, unless this is the last.
std::size_t repair_surrogates(std::span<char> bytes, bool last);

// The words are NaN, Infinity and -Infinity. This gives the one that the text begins with, if any.
std::string_view non_finite_at(std::string_view text);
// Where the next word begins, after the first byte. The text's size if there is none.
std::size_t next_non_finite(std::string_view text);
// How many bytes at the end may be the start of a word.
std::size_t unfinished_non_finite(std::string_view text);

}  // namespace analyzer::json
