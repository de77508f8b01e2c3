#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "model/value.hpp"

namespace analyzer {

// Appends a boolean or a number so that it reads back exactly. A whole real ends in ".0", so that
// it reads back as a real too.
inline void append_exact(std::string& text, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    const fmt::format_int digits(*integer);
    text.append(digits.data(), digits.size());
  } else if (const auto* real = std::get_if<double>(&value)) {
    std::array<char, 32> digits;  // the longest has 24
    // Beyond 10^16 the shortest form has an exponent.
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

// As a JSON string.
std::string quote(std::string_view text);

inline void append_json(std::string& json, const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    json += quote(*text);
  } else if (is_null(value)) {
    json += "null";
  } else {
    append_exact(json, value);
  }
}

}  // namespace analyzer
