// A vector for millions of trivially copyable values. std::vector would copy them each time it
// grows, and take a page fault for every 4 kB, which together cost more than parsing them.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace analyzer {

// Configures malloc so that large blocks grow without copying, and small blocks are reused.
void tune_allocator();

class GrowableBuffer {
 public:
  void* data() const { return data_.get(); }
  // Grows to at least `bytes`, keeping the contents. Returns how many bytes are now ready for use.
  std::size_t grow(std::size_t bytes);

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> data_;
  std::size_t capacity_ = 0;
  std::size_t ready_ = 0;
};

template <class T>
requires std::is_trivially_copyable_v<T>
class PlainVector {
 public:
  PlainVector() = default;
  PlainVector(PlainVector&& other) noexcept { *this = std::move(other); }
  PlainVector& operator=(PlainVector&& other) noexcept {
    std::swap(buffer_, other.buffer_);
    std::swap(size_, other.size_);
    std::swap(ready_, other.ready_);
    return *this;
  }

  std::size_t size() const { return size_; }
  const T* data() const { return static_cast<const T*>(buffer_.data()); }
  T operator[](std::size_t index) const { return data()[index]; }
  std::span<const T> all() const { return {data(), size_}; }
  std::span<T> all() { return {static_cast<T*>(buffer_.data()), size_}; }
  std::string_view bytes() const {
    return {static_cast<const char*>(buffer_.data()), size_ * sizeof(T)};
  }

  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) {
    std::copy(values.begin(), values.end(), extend(values.size()));
  }
  // Returns `count` new values, which the caller must set before it reads them.
  std::span<T> append_unset(std::size_t count) { return {extend(count), count}; }
  void resize(std::size_t size, T filler) {
    const std::size_t added = size - std::min(size, size_);
    std::fill_n(extend(added), added, filler);
    size_ = size;
  }

 private:
  T* extend(std::size_t count) {
    if (size_ + count > ready_) ready_ = buffer_.grow((size_ + count) * sizeof(T)) / sizeof(T);
    return static_cast<T*>(buffer_.data()) + std::exchange(size_, size_ + count);
  }

  GrowableBuffer buffer_;
  std::size_t size_ = 0;
  std::size_t ready_ = 0;
};

// Sets one value of an array that is being filled in hundreds of places at once. The processor
// cannot follow that many, so this also fetches the memory that this place will need next.
template <class T>
[[gnu::always_inline]] inline void write_scattered(std::span<T> values, std::size_t index,
                                                   const T& value) {
  constexpr std::size_t values_ahead = 128 / sizeof(T);
  __builtin_prefetch(&values[std::min(index + values_ahead, values.size() - 1)], 1);
  values[index] = value;
}

}  // namespace analyzer
