// Lets tests write JSON with single quotes, which need no escapes in C++.
#pragma once

#include <algorithm>
#include <string>

inline std::string double_quoted(std::string text) {
  std::ranges::replace(text, '\'', '"');
  return text;
}
