// Bounds on what one input can ask of the machine. Each is far above real use, and has a flag.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace analyzer {

struct InputLimits {
  // The parsers recurse, and more than these would not fit a thread's stack.
  static constexpr std::int64_t greatest_nesting = 10'000;
  static constexpr std::int64_t greatest_layers = 1000;
  // No longer text can cross the plugin interface.
  static constexpr std::uint64_t longest_record = std::uint64_t{2047} << 20;

  std::uint64_t nesting = 4096;            // a query plan takes two levels for each of its nodes
  std::uint64_t record_bytes = 256 << 20;  // a line with a plan can have tens of megabytes
  std::uint64_t layers = 8;                // real files have two or three
  std::uint64_t members = 1'000'000;
  std::optional<std::uint64_t> unpacked_bytes;  // by default it follows from the file's size
  std::uint64_t spool_bytes = std::uint64_t{16} << 30;

  // What a file of this size may unpack to. The members of an archive share what any file may.
  std::uint64_t room_to_unpack(std::optional<std::int64_t> stored_bytes, double share) const;

  bool operator==(const InputLimits&) const = default;
};

// They are set once, before any input is read.
inline InputLimits input_limits;

// Whether a message says that one of the limits was passed. A plugin has no other way to say so.
bool names_a_limit(std::string_view message);

// Reads as "<path>: it has more than 5 members; --max-members raises the limit".
std::runtime_error beyond_limit(std::string_view path, std::string_view excess,
                                std::string_view flag);

}  // namespace analyzer
