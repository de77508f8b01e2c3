#include "toil/python.hpp"

#include <cmath>

#include <analyzer/unicode.hpp>
#include <fmt/format.h>

namespace toil {

std::string python_float(double value) {
  // fmt switches to exponent notation at the same magnitudes as Python.
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string python_json_string(std::string_view text) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  std::string quoted = "\"";
  while (!text.empty()) {
    const char first = text.front();
    std::uint32_t code = analyzer::unicode::take_character(text);
    if (const std::size_t at = special.find(first); at != std::string_view::npos) {
      quoted += {'\\', letters[at]};
    } else if (code >= ' ' && code <= '~') {
      quoted += first;
    } else if (code < 0x10000) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      code -= 0x10000;
      quoted += fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + (code >> 10), 0xdc00 + (code & 0x3ff));
    }
  }
  return quoted + '"';
}

double python_sum(std::span<const double> values) {
  double sum = 0;
  double lost = 0;
  for (const double value : values) {
    const double next = sum + value;
    lost += std::abs(sum) >= std::abs(value) ? (sum - next) + value : (value - next) + sum;
    sum = next;
  }
  return std::isfinite(lost) ? sum + lost : sum;
}

}  // namespace toil
