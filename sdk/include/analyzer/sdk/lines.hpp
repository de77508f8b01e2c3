// A reader for formats that have one record on each line.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "input.hpp"

namespace analyzer::sdk {

// Reads a text stream line by line. Its buffer grows to fit the longest line so far. Reading a line
// throws `Error` if the line exceeds the length that `limits()` allows.
class Lines {
 public:
  // Takes over a stream, as in `sdk::Lines lines(file.open_text())`.
  explicit Lines(Stream stream) : stream_(std::move(stream)) {}

  // Returns the next line without its LF or CRLF, or nullopt at the end. The last line needs no
  // line end, except under `--watch`, where it may be half written. The text is valid until the
  // next call.
  std::optional<std::string_view> next() {
    offset_ += static_cast<std::int64_t>(taken_);
    start_ += taken_;
    std::size_t length = unread().find('\n');
    while (length == std::string_view::npos) {
      const std::size_t searched = unread().size();
      if (!fill()) break;
      length = unread().find('\n', searched);
      if (std::min(length, unread().size()) > limits().record_bytes) {
        throw stream_.error(limits().too_long("the line"), {number_ + 1, offset_});
      }
    }
    was_whole_ = length != std::string_view::npos;
    std::string_view line = unread().substr(0, length);
    taken_ = line.size() + (was_whole_ ? 1 : 0);
    if (taken_ == 0 || (!was_whole_ && stream_.is_watched())) return std::nullopt;
    ++number_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  // Returns the number of the current line and the offset at which it starts.
  Place place() const { return {number_, offset_}; }
  // Returns whether the current line had a line end. A last line without one may have been cut off.
  bool was_whole() const { return was_whole_; }

 private:
  std::string_view unread() const { return {buffer_.get() + start_, end_ - start_}; }

  // Reads more bytes into the buffer. Returns false at the end of the stream.
  bool fill() {
    if (end_ == capacity_) make_room();
    const std::size_t count = stream_.read({buffer_.get() + end_, capacity_ - end_});
    end_ += count;
    return count > 0;
  }

  void make_room() {
    const std::string_view kept = unread();
    if (kept.size() > capacity_ / 2) {
      const bool is_last_step = 2 * capacity_ >= limits().record_bytes;
      capacity_ = is_last_step ? limits().record_bytes + first_capacity : 2 * capacity_;
      std::unique_ptr<char[]> larger(new char[capacity_]);
      kept.copy(larger.get(), kept.size());
      buffer_ = std::move(larger);
    } else {
      std::memmove(buffer_.get(), kept.data(), kept.size());
    }
    start_ = 0;
    end_ = kept.size();
  }

  static constexpr std::size_t first_capacity = 256 << 10;

  Stream stream_;
  std::size_t capacity_ = first_capacity;
  std::unique_ptr<char[]> buffer_{new char[capacity_]};
  std::size_t start_ = 0;  // where the current line starts in the buffer
  std::size_t taken_ = 0;  // the length of the current line, including its line end
  std::size_t end_ = 0;
  std::int64_t number_ = 0;
  std::int64_t offset_ = 0;
  bool was_whole_ = true;
};

}  // namespace analyzer::sdk
