// Reads environment variables.
#pragma once

#include <cstdlib>
#include <string>

namespace analyzer {

// Returns an empty string if the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace analyzer
