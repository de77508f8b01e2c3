#pragma once

#include <string>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "value.hpp"

namespace analyzer {

// Appends a boolean or a number so that it reads back exactly. A whole real ends in ".0", so that
// it reads back as a real too.
inline void append_exact(std::string& text, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    const fmt::format_int digits(*integer);
    text.append(digits.data(), digits.size());
  } else if (const auto* real = std::get_if<double>(&value)) {
    const std::size_t start = text.size();
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), *real);
    if (text.find_first_of(".e", start) == std::string::npos) text += ".0";
  } else {
    text += std::get<bool>(value) ? "true" : "false";
  }
}

}  // namespace analyzer
