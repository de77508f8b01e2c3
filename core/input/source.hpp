#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/spool.hpp"

namespace analyzer {

// A stream of bytes. A failure of the system throws; damaged content only loses bytes.
class Source {
 public:
  virtual ~Source() = default;

  // Gives at least one byte, or 0 at the end. The buffer is not empty.
  virtual std::size_t read(std::span<char> buffer) = 0;
  // Once read() has given 0: why bytes were lost, or empty if none were.
  virtual std::string damage() const { return {}; }

  // Known where read_at() works.
  virtual std::optional<std::uint64_t> seekable_bytes() const { return std::nullopt; }
  // Fills the buffer unless the stream ends first. Several threads may call it at once.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
};

using SourcePtr = std::unique_ptr<Source>;

// Reads until the buffer is full or the stream ends, and gives the count.
std::size_t fill(Source& source, std::span<char> buffer);

// A part of a spool that no longer grows.
class SpoolSource : public Source {
 public:
  SpoolSource(std::shared_ptr<const Spool> spool, std::uint64_t start, std::uint64_t size)
      : spool_(std::move(spool)), start_(start), size_(size) {}

  std::size_t read(std::span<char> buffer) override;
  std::optional<std::uint64_t> seekable_bytes() const override { return size_; }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override;

 private:
  std::shared_ptr<const Spool> spool_;
  std::uint64_t start_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
};

// Lets the start of a stream be looked at before it is read.
class PeekedSource : public Source {
 public:
  // Enough for any signature: a tar header is the longest.
  static constexpr std::size_t head_bytes = 512;

  explicit PeekedSource(SourcePtr inner);

  // The first head_bytes, or all of a shorter stream.
  std::string_view head() const { return std::string_view(head_).substr(dropped_); }
  // Before any reading: makes the stream start this much later, within the head.
  void drop(std::size_t count) { dropped_ = position_ = count; }

  std::size_t read(std::span<char> buffer) override;
  std::string damage() const override { return inner_->damage(); }
  std::optional<std::uint64_t> seekable_bytes() const override;
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return inner_->read_at(offset + dropped_, buffer);
  }

 private:
  SourcePtr inner_;
  std::string head_;
  std::size_t dropped_ = 0;
  std::size_t position_ = 0;
  bool ended_ = false;
};

}  // namespace analyzer
