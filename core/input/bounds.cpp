#include "input/bounds.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "input/limits.hpp"

namespace analyzer {
namespace {

class BoundedSource : public Source {
 public:
  BoundedSource(const Entry& file, SourcePtr inner) : inner_(std::move(inner)), unpacked_(file) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = inner_->read(buffer);
    unpacked_.add(count);
    return count;
  }
  std::string damage() const override { return inner_->damage(); }

 private:
  SourcePtr inner_;
  UnpackedCounter unpacked_;
};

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
    : path_(file.path()), limit_(input_limits.unpack_limit(file.stored_bytes(), file.share())) {}

void UnpackedCounter::add(std::uint64_t bytes) {
  if (bytes > limit_ - bytes_) {
    throw limit_error(display_path(path_),
                      "it unpacks to more than " + human_bytes(static_cast<double>(limit_)),
                      "--max-unpacked");
  }
  bytes_ += bytes;
}

SourcePtr bounded(const Entry& file, SourcePtr unpacked) {
  return std::make_unique<BoundedSource>(file, std::move(unpacked));
}

}  // namespace analyzer
