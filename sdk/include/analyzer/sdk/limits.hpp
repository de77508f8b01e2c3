// The user's limits on input. Lines and the JSON readers enforce them, and so should any parser
// that a plugin brings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace analyzer::sdk {

struct Limits {
  std::uint64_t nesting = 4096;
  std::uint64_t record_bytes = 256 << 20;

  // These return the error message for exceeding a limit. `what` is, say, "the JSON" or "a line".
  std::string too_deep(std::string_view what) const {
    return std::string(what) + " nests more than " + std::to_string(nesting) +
           " deep; --max-nesting raises the limit";
  }
  std::string too_long(std::string_view what) const {
    return std::string(what) + " takes more than " + std::to_string(record_bytes >> 20) +
           " MiB; --max-record raises the limit";
  }
};

namespace detail {
// Each plugin library has its own copy, which is set before each callback that can read input.
[[gnu::visibility("hidden")]] inline Limits limits;
}  // namespace detail

inline const Limits& limits() { return detail::limits; }

}  // namespace analyzer::sdk
