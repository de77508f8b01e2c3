#include "input/limits.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace analyzer {

std::uint64_t InputLimits::unpack_limit(std::optional<std::int64_t> stored_bytes,
                                        double share) const {
  // Logs compress 10 to 100 times. A decompression bomb compresses 1,000 times or more.
  constexpr std::uint64_t max_ratio = 500;
  const auto min_bytes = static_cast<std::uint64_t>(std::min(share, 1.0) * (1 << 30));
  const auto stored = std::clamp<std::int64_t>(stored_bytes.value_or(0), 0, std::int64_t{1} << 54);
  return unpacked_bytes.value_or(std::max(min_bytes, max_ratio * stored));
}

bool is_limit_message(std::string_view message) {
  const std::size_t flag = message.find("; --max-");
  return flag != std::string_view::npos &&
         message.find(" raises the limit", flag) != std::string_view::npos;
}

std::runtime_error limit_error(std::string_view path, std::string_view excess,
                               std::string_view flag) {
  return std::runtime_error(fmt::format("{}: {}; {} raises the limit", path, excess, flag));
}

}  // namespace analyzer
