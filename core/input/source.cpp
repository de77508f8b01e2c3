#include "input/source.hpp"

#include <algorithm>
#include <stdexcept>

namespace analyzer {

std::size_t Source::read_at(std::uint64_t /*offset*/, std::span<char> /*buffer*/) const {
  throw std::logic_error("this stream can only be read from start to end");
}

std::size_t fill(Source& source, std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = source.read(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::size_t SpoolSource::read(std::span<char> buffer) {
  const std::size_t count = read_at(position_, buffer);
  position_ += count;
  return count;
}

std::size_t SpoolSource::read_at(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  return spool_->read_at(start_ + offset,
                         buffer.first(std::min<std::uint64_t>(buffer.size(), size_ - offset)));
}

PeekedSource::PeekedSource(SourcePtr inner) : inner_(std::move(inner)), head_(head_bytes, '\0') {
  head_.resize(fill(*inner_, head_));
  ended_ = head_.size() < head_bytes;
}

std::size_t PeekedSource::read(std::span<char> buffer) {
  if (position_ == head_.size()) return ended_ ? 0 : inner_->read(buffer);
  const std::size_t count = head_.copy(buffer.data(), buffer.size(), position_);
  position_ += count;
  return count;
}

std::optional<std::uint64_t> PeekedSource::seekable_bytes() const {
  const auto whole = inner_->seekable_bytes();
  return whole ? std::optional(*whole - dropped_) : std::nullopt;
}

}  // namespace analyzer
