#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace analyzer {

// The command line is wrong: exit code 2. Every other exception is exit code 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads as "<subject>: No such file or directory".
inline std::system_error errno_error(const std::string& subject) {
  return {errno, std::generic_category(), subject};
}

}  // namespace analyzer
