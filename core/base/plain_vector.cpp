#include "base/plain_vector.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace analyzer {
namespace {

// malloc maps a block of this size or more on its own pages, which realloc() moves without copying.
constexpr int large_bytes = 512 << 10;
// How far ahead of its use a large block is faulted in.
constexpr std::size_t step_bytes = 128 << 10;
// This is MADV_POPULATE_WRITE, which the headers of an old glibc do not name.
constexpr int populate_for_writing = 23;

}  // namespace

void tune_allocator() {
  ::mallopt(M_MMAP_THRESHOLD, large_bytes);
  ::mallopt(M_TRIM_THRESHOLD, 16 << 20);
  ::mallopt(M_TOP_PAD, 1 << 20);
  // Each thread's own arena takes 64 MiB of address space, which is too much under `ulimit -v`.
  rlimit space{};
  if (::getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
    ::mallopt(M_ARENA_MAX, 1);
}

std::size_t GrowableBuffer::grow(std::size_t bytes) {
  if (bytes > capacity_) {
    // This is malloc's smallest block. A run may have millions of vectors with one value each.
    constexpr std::size_t least_bytes = 24;
    const std::size_t capacity = std::max({bytes, 2 * capacity_, least_bytes});
    void* larger = std::realloc(data_.get(), capacity);
    if (!larger) throw std::bad_alloc();
    static_cast<void>(data_.release());
    data_.reset(larger);
    capacity_ = capacity;
  }
  if (capacity_ < large_bytes) return ready_ = capacity_;
  char* next = static_cast<char*>(data()) + ready_;
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(next) % ::getpagesize();
  const std::size_t ready = std::min(capacity_, bytes + step_bytes);
  // Fault the pages in with one call. This is only a hint, and kernels before 5.14 reject it.
  // Huge pages are no better: a virtual machine may have to get each back from its host first.
  ::madvise(next - into_page, ready - ready_ + into_page, populate_for_writing);
  return ready_ = ready;
}

}  // namespace analyzer
