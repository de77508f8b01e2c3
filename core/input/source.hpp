// The interface of a stream of bytes. Files, archive members and decompressors all implement it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/spool.hpp"

namespace analyzer {

// A system failure throws. Damaged content does not: it loses bytes, and damage() says why.
class Source {
 public:
  virtual ~Source() = default;

  // Returns the number of bytes read, which is 0 only at the end. `buffer` must not be empty.
  virtual std::size_t read(std::span<char> buffer) = 0;
  // After read() has returned 0, returns why bytes were lost, or an empty string if none were.
  virtual std::string damage() const { return {}; }
  // Returns whether the only damage is at the end, as it is in a file that is still being written.
  virtual bool only_lacks_end() const { return false; }

  // Returns the size of the stream if it supports read_at(), and otherwise nullopt.
  virtual std::optional<std::uint64_t> seekable_bytes() const { return std::nullopt; }
  // Fills the buffer unless the stream ends first. Several threads may call it at once.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
};

using SourcePtr = std::unique_ptr<Source>;

// Reads until the buffer is full or the stream ends, and returns the number of bytes read.
std::size_t fill(Source& source, std::span<char> buffer);

// Reads a range of a spool. No other thread may append to the spool meanwhile.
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

// Passes a stream through, and reports the size of each read to `on_read`.
class CountedSource : public Source {
 public:
  CountedSource(SourcePtr inner, std::function<void(std::size_t)> on_read)
      : inner_(std::move(inner)), on_read_(std::move(on_read)) {}

  std::size_t read(std::span<char> buffer) override { return counted(inner_->read(buffer)); }
  std::string damage() const override { return inner_->damage(); }
  bool only_lacks_end() const override { return inner_->only_lacks_end(); }
  std::optional<std::uint64_t> seekable_bytes() const override { return inner_->seekable_bytes(); }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return counted(inner_->read_at(offset, buffer));
  }

 private:
  std::size_t counted(std::size_t count) const {
    on_read_(count);
    return count;
  }

  SourcePtr inner_;
  std::function<void(std::size_t)> on_read_;
};

// Lets the caller look at the start of a stream before reading it.
class PeekedSource : public Source {
 public:
  // This is enough for any signature. A tar header is the longest.
  static constexpr std::size_t head_bytes = 512;

  explicit PeekedSource(SourcePtr inner);

  // The first head_bytes, or all of a shorter stream.
  std::string_view head() const { return std::string_view(head_).substr(dropped_); }
  // Skips the first `count` bytes, which must lie within the head. Call it before any read.
  void drop(std::size_t count) { dropped_ = position_ = count; }

  std::size_t read(std::span<char> buffer) override;
  std::string damage() const override { return inner_->damage(); }
  bool only_lacks_end() const override { return inner_->only_lacks_end(); }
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
