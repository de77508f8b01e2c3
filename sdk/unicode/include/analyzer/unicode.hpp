// UTF-8 text, measured and ordered as the original tools do. Throughout, a byte that is no UTF-8
// counts as one U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace analyzer::unicode {

// Removes the first character of a text that is not empty.
char32_t take_character(std::string_view& text);

// The JVM counts and compares in UTF-16 units.
inline std::size_t utf16_units(char32_t character) { return character > 0xffff ? 2 : 1; }
std::size_t utf16_length(std::string_view text);
// The first so many units. Half of a pair is written as '?'.
std::string utf16_prefix(std::string_view text, std::size_t units);
bool utf16_less(std::string_view a, std::string_view b);

// Java's serialised strings: NUL has two bytes, and each half of a surrogate pair three.
std::string from_modified_utf8(std::string_view bytes);

}  // namespace analyzer::unicode
