// Buffered input for the JSON readers.
#pragma once

#include <cstdlib>
#include <exception>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include <analyzer/json.hpp>

namespace analyzer::json {

// A growable text buffer. Unlike std::string, it does not zero its memory when it is resized.
class Buffer {
 public:
  std::string_view text() const { return {data_.get(), size_}; }
  std::span<char> bytes() { return {data_.get(), size_}; }

  void resize(std::size_t size) {
    if (size > capacity_) grow(size + size / 4);
    size_ = size;
  }
  void append(std::string_view text) {
    resize(size_ + text.size());
    text.copy(data_.get() + size_ - text.size(), text.size());
  }
  void assign(std::string_view text) {
    size_ = 0;
    append(text);
  }

 private:
  void grow(std::size_t capacity);

  std::unique_ptr<char, void (*)(void*)> data_{nullptr, std::free};
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

// Reads a source in blocks whose ends do not depend on how the source splits its bytes.
class Blocks {
 public:
  static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();
  // Blocks start small for probes, and grow until a block and its tape just fit a core's cache.
  static constexpr std::size_t first_bytes = 8 << 10;
  static constexpr std::size_t largest_bytes = 128 << 10;

  explicit Blocks(const Reader::Source& source, std::uint64_t limit = no_limit)
      : source_(source), left_(limit) {}

  bool has_more() const { return !at_end_ && left_ > 0; }
  // Whether the source has ended. Reaching the limit does not count.
  bool at_end() const { return at_end_; }

  // If the source throws, this call appends the bytes read so far, and the next call rethrows.
  void append_to(Buffer& buffer);

 private:
  const Reader::Source& source_;
  std::uint64_t left_;
  std::size_t next_bytes_ = first_bytes;
  bool at_end_ = false;
  std::exception_ptr failure_;
};

}  // namespace analyzer::json
