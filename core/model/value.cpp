#include "model/value.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/compile.h>

namespace analyzer {

void append_exact(std::string& text, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    const fmt::format_int digits(*integer);
    text.append(digits.data(), digits.size());
  } else if (const auto* real = std::get_if<double>(&value)) {
    std::array<char, 32> digits;  // the longest real has 24 characters
    // From 10^16 on, the shortest form has an exponent and needs no ".0".
    const bool is_whole =
        std::abs(*real) < 1e16 && *real == static_cast<double>(static_cast<std::int64_t>(*real));
    char* end =
        is_whole && !std::signbit(*real)
            ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), static_cast<std::int64_t>(*real))
            : fmt::format_to(digits.data(), FMT_COMPILE("{}"), *real);
    if (is_whole) end = std::copy_n(".0", 2, end);
    text.append(digits.data(), end - digits.data());
  } else {
    text += std::get<bool>(value) ? "true" : "false";
  }
}

}  // namespace analyzer
