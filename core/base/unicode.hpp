#pragma once

#include <string>
#include <string_view>

namespace analyzer {

bool is_valid_utf8(std::string_view text);
// Each invalid byte becomes U+FFFD.
std::string to_valid_utf8(std::string_view text);

// Valid UTF-8 on one line that cannot steer a terminal: controls become \n, \t, \x1b, \u202e...
std::string printable(std::string_view text);
// The same, but tabs and line ends stay.
std::string printable_lines(std::string_view text);

// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);
// Fits printable text into `width` columns. It cuts the middle, as names differ at either end.
std::string elide(std::string_view text, std::size_t width);

}  // namespace analyzer
