// The exception type for usage errors, and helpers that word error messages.
#pragma once

#include <atomic>
#include <cerrno>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

namespace analyzer {

// Thrown when the command line is wrong. The exit code is then 2, and 1 for any other exception.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Says whether, and how, a plugin caused an error.
enum class Fault : std::uint8_t {
  none,
  mistake,    // the plugin threw an exception, or broke a rule of the interface
  breakdown,  // the plugin crashed, exited, printed, or exceeded a limit
};

// Thrown when a plugin is at fault. The message continues the phrase "the plugin NAME". The type is
// not a std::runtime_error, so that it cannot be mistaken for an unreadable file.
struct PluginViolation : std::logic_error {
  PluginViolation(Fault kind, const std::string& message)
      : std::logic_error(message), fault(kind) {}
  Fault fault;
};

// Returns "<path>: <message>", unless the message already starts with that path or one below it.
inline std::string with_path(const std::string& path, const std::string& message) {
  const bool has_path = message.starts_with(path + ":") ||
                        message.starts_with(path.ends_with('/') ? path : path + '/');
  return has_path || path.empty() ? message : path + ": " + message;
}

// Counts the failures of the disk, the network or the memory in this process. If it rose while an
// input was read, a retry may give a better result even though no file has changed.
inline std::atomic<unsigned> system_failures = 0;

// Returns error.what(), or "out of memory" for std::bad_alloc.
inline std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

// Makes an error from errno, such as "<subject>: No such file or directory".
inline std::system_error errno_error(const std::string& subject) {
  if (errno != ENOENT && errno != ENOTDIR && errno != ENOTSUP) ++system_failures;
  return {errno, std::generic_category(), subject};
}

}  // namespace analyzer
