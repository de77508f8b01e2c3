// Tests on eight bytes at once (SWAR). Each test sets the top bit of every byte that passes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace analyzer::json {

// Eight bytes of text. The first byte is the least significant.
using Word = std::uint64_t;

// Loads a word, with zeros for the bytes beyond `end`.
inline Word word_at(const char* at, const char* end) {
  Word word = 0;
  if (end - at < 8) [[unlikely]] {
    while (end > at) word = word << 8U | static_cast<unsigned char>(*--end);
    return word;
  }
  std::memcpy(&word, at, sizeof word);
  return std::endian::native == std::endian::big ? __builtin_bswap64(word) : word;
}

constexpr Word each_byte(Word byte) { return byte * 0x0101'0101'0101'0101; }

// A byte outside ASCII never passes.
constexpr Word bytes_above(Word word, Word byte) {
  return ((word & each_byte(0x7f)) + each_byte(0x7f - byte)) & ~word & each_byte(0x80);
}

constexpr Word bytes_equal(Word word, Word byte) {
  const Word differing = word ^ each_byte(byte);
  return ~(bytes_above(differing, 0) | differing) & each_byte(0x80);
}

// These two are faster, but their result is right only up to the first byte that passes.
constexpr Word first_below(Word word, Word byte) {
  return (word - each_byte(byte)) & ~word & each_byte(0x80);
}
constexpr Word first_above(Word word, Word byte) {
  return ((word + each_byte(0x7f - byte)) | word) & each_byte(0x80);
}

}  // namespace analyzer::json
