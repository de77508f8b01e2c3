// Turns a path, which need not be UTF-8, into text for a message or a result.
#pragma once

#include <string>

#include "base/unicode.hpp"

namespace analyzer {

// Names standard input as "<stdin>".
inline std::string display_path(const std::string& path) {
  return decode_utf8(path == "-" || path.starts_with("-/") ? "<stdin>" + path.substr(1) : path);
}

}  // namespace analyzer
