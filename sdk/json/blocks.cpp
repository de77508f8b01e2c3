#include "json/blocks.hpp"

#include <algorithm>

namespace analyzer::json {

// realloc() moves large blocks without copying, so a long line is never in memory twice.
void Buffer::grow(std::size_t capacity) {
  void* larger = std::realloc(data_.get(), capacity);
  if (!larger) throw std::bad_alloc();
  static_cast<void>(data_.release());
  data_.reset(static_cast<char*>(larger));
  capacity_ = capacity;
}

void Blocks::append_to(Buffer& buffer) {
  if (failure_) std::rethrow_exception(failure_);
  std::size_t filled = buffer.text().size();
  buffer.resize(filled + std::min<std::uint64_t>(next_bytes_, left_));
  next_bytes_ = std::min(2 * next_bytes_, largest_bytes);
  try {
    while (filled < buffer.text().size() && !at_end_) {
      const std::size_t count = source_(buffer.bytes().subspan(filled));
      filled += count;
      left_ -= count;
      at_end_ = count == 0;
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
  buffer.resize(filled);
}

}  // namespace analyzer::json
