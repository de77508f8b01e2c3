#pragma once

#include <atomic>
#include <cerrno>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

namespace analyzer {

// The command line is wrong: exit code 2. Every other exception is exit code 1.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The message with the path in front, unless it starts with that or with one below it.
inline std::string with_place(const std::string& path, const std::string& message) {
  const bool is_placed = message.starts_with(path + ":") ||
                         message.starts_with(path.ends_with('/') ? path : path + '/');
  return is_placed || path.empty() ? message : path + ": " + message;
}

// How often a disk, a network or the memory has failed this process. What was read meanwhile may
// read better another time, though no file has changed.
inline std::atomic<unsigned> system_failures = 0;

// Its what(), but in plain words for a lack of memory.
inline std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

// Reads as "<subject>: No such file or directory".
inline std::system_error errno_error(const std::string& subject) {
  if (errno != ENOENT && errno != ENOTDIR && errno != ENOTSUP) ++system_failures;
  return {errno, std::generic_category(), subject};
}

}  // namespace analyzer
