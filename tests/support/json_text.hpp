#pragma once

#include <algorithm>
#include <string>

// Tests write JSON with single quotes, which need no escapes.
inline std::string double_quoted(std::string text) {
  std::ranges::replace(text, '\'', '"');
  return text;
}
