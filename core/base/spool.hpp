// Holds data that may be too large for memory, by moving it to temporary files.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace analyzer {

// Creates a file under $TMPDIR and sets `path` to it. The caller should unlink it at once.
FileDescriptor temporary_file(std::string& path);

// Shared, read-only bytes, in memory or mapped from a file.
class Blob {
 public:
  Blob() = default;
  explicit Blob(std::string bytes);
  Blob(std::shared_ptr<const void> owner, std::string_view bytes)
      : owner_(std::move(owner)), bytes_(bytes) {}
  // Maps the first `length` bytes of a file.
  Blob(FileDescriptor file, std::size_t length);

  std::string_view bytes() const { return bytes_; }
  // Returns the mapped file, or null. A slice has no file, so it does not keep a descriptor open.
  const FileDescriptor* file() const { return file_.get(); }
  // `part` must lie within bytes().
  Blob slice(std::string_view part) const { return {owner_, part}; }
  Blob without_file() const {
    Blob copy = *this;
    copy.file_.reset();
    return copy;
  }
  // Takes the pages of a mapped file out of this process's memory, until they are next read.
  void evict() const;

 private:
  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
  std::shared_ptr<const FileDescriptor> file_;
  bool is_mapped_ = false;
};

// Collects bytes in memory up to `memory_bytes`, and then in an unlinked file under $TMPDIR.
class Spool {
 public:
  static constexpr std::size_t memory_bytes = 4 << 20;

  void append(std::string_view bytes) {
    if (tail_.size() + bytes.size() > (file_ ? write_bytes : memory_bytes)) return spill(bytes);
    tail_.append(bytes);
  }
  std::uint64_t size() const { return file_bytes_ + tail_.size(); }
  // Fills the buffer unless the spool ends first. Threads may share it while none appends.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  Blob finish() &&;

 private:
  static constexpr std::size_t write_bytes = 128 << 10;  // small enough to stay in the CPU cache

  void spill(std::string_view bytes);

  FileDescriptor file_;
  std::uint64_t file_bytes_ = 0;
  std::string tail_;
};

}  // namespace analyzer
