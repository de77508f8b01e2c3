// Writes a table as aligned columns of text, and colours text for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "render/formats.hpp"

namespace analyzer {

// Terminal attributes, as the parameter of a "select graphic rendition" sequence.
enum class Colour { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

std::string coloured(std::string_view text, Colour colour, const Style& style);

// The unit of a text column that holds a bar.
constexpr const char* bar_unit = "bar";

// What to do with a table that is wider than the terminal.
enum class Overflow {
  continue_below,  // the columns that do not fit follow as a further table, and nothing is lost
  shorten_text,
};

// Returns whether the table can fit `width` with no text column cut below `min_text_width`.
bool fits_legibly(const Table& table, Clock clock, std::size_t width, std::size_t min_text_width);

// Writes the cells in human units. The table is indented by two spaces.
void write_text_table(const Table& table, Clock clock, Overflow overflow, const Style& style,
                      Output& out);

}  // namespace analyzer
