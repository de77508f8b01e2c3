#pragma once

#include <string>
#include <string_view>

#include "render/formats.hpp"

namespace analyzer {

// Terminal attributes, as the parameter of a "select graphic rendition" sequence.
enum class Colour { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

std::string coloured(std::string_view text, Colour ink, const Style& style);

// The unit of a text column that holds a bar.
constexpr const char* bar_unit = "bar";

// What to do with a table that is wider than the terminal.
enum class Overflow {
  continue_below,  // the columns that do not fit follow as a further table, and nothing is lost
  shorten_text,
};

// Whether Overflow::shorten_text can fit it into so many columns and cut no text below
// `least_text`.
bool fits_legibly(const Table& table, Clock clock, std::size_t room, std::size_t least_text);

// Aligned columns in human units, indented by two.
void write_text_table(const Table& table, Clock clock, Overflow overflow, const Style& style,
                      Output& out);

}  // namespace analyzer
