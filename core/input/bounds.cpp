#include "input/bounds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "input/limits.hpp"

namespace analyzer {
namespace {

// Makes an error such as "<path>: it has more than 5 members; --max-members raises the limit".
std::runtime_error limit_error(const std::string& path, std::string_view excess,
                               std::string_view flag) {
  return std::runtime_error(fmt::format("{}: {}; {} raises the limit", path, excess, flag));
}

// Returns how many bytes a file may unpack to. Even a tiny file gets a minimum allowance, which the
// members of an archive divide among them.
std::uint64_t unpack_limit(const Entry& file) {
  // Logs compress 10 to 100 times. A decompression bomb compresses 1,000 times or more.
  constexpr std::uint64_t max_ratio = 500;
  const auto min_bytes = static_cast<std::uint64_t>(std::min(file.share(), 1.0) * (1 << 30));
  const auto stored =
      std::clamp<std::int64_t>(file.stored_bytes().value_or(0), 0, std::int64_t{1} << 54);
  return input_limits.unpacked_bytes.value_or(std::max(min_bytes, max_ratio * stored));
}

}  // namespace

void check_layers(const Entry& file, std::size_t layers) {
  if (layers <= input_limits.layers) return;
  throw limit_error(display_path(file.path()),
                    fmt::format("it is packed more than {} times over", input_limits.layers),
                    "--max-layers");
}

void check_depth(const std::string& path, std::size_t depth) {
  constexpr std::size_t max_path_width = 200;
  if (depth <= input_limits.nesting) return;
  throw limit_error(elide(display_path(path), max_path_width),
                    fmt::format("its folders nest more than {} deep", input_limits.nesting),
                    "--max-nesting");
}

void check_members(const Entry& archive, std::uint64_t members) {
  if (members <= input_limits.members) return;
  const std::string limit = human_count(static_cast<std::int64_t>(input_limits.members));
  throw limit_error(display_path(archive.address().path),
                    fmt::format("it has more than {} members, or their names are as long", limit),
                    "--max-members");
}

void check_spooled(const std::string& path, std::uint64_t bytes) {
  if (bytes <= input_limits.spool_bytes) return;
  const std::string limit = human_bytes(static_cast<double>(input_limits.spool_bytes));
  throw limit_error(display_path(path), "it needs a temporary copy of more than " + limit,
                    "--max-spool");
}

UnpackedCounter::UnpackedCounter(const Entry& file)
    : path_(file.path()), limit_(unpack_limit(file)) {}

void UnpackedCounter::add(std::uint64_t bytes) {
  if (bytes > limit_ - bytes_) {
    throw limit_error(display_path(path_),
                      "it unpacks to more than " + human_bytes(static_cast<double>(limit_)),
                      "--max-unpacked");
  }
  bytes_ += bytes;
}

}  // namespace analyzer
