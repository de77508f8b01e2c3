// Limits on the memory, disk space and time that one input can use. Each default is far above what
// real inputs need, and a command-line flag raises it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace analyzer {

struct InputLimits {
  // The most that the flags accept. The parsers recurse, and more would overflow the stack.
  static constexpr std::int64_t greatest_nesting = 10'000;
  static constexpr std::int64_t greatest_layers = 1000;
  // The plugin interface cannot pass a longer text.
  static constexpr std::uint64_t longest_record = std::uint64_t{2047} << 20;

  std::uint64_t nesting = 4096;            // a query plan takes two levels for each of its nodes
  std::uint64_t record_bytes = 256 << 20;  // a line with a plan can have tens of megabytes
  std::uint64_t layers = 8;                // real files have two or three
  std::uint64_t members = 1'000'000;
  std::optional<std::uint64_t> unpacked_bytes;  // if unset, it depends on the file's size
  std::uint64_t spool_bytes = std::uint64_t{16} << 30;

  bool operator==(const InputLimits&) const = default;
};

// The limits are set once, before any input is read.
inline InputLimits input_limits;

// Returns whether a message reports an exceeded limit. Plugins can report that only as text.
inline bool is_limit_message(std::string_view message) {
  const std::size_t flag = message.find("; --max-");
  return flag != std::string_view::npos &&
         message.find(" raises the limit", flag) != std::string_view::npos;
}

}  // namespace analyzer
