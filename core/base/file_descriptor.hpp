#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace analyzer {

// Owns an open file. Failures throw std::system_error, which names the file.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  // Takes the result of the system call that opened it, and throws if that failed.
  FileDescriptor(int number, std::string name);
  FileDescriptor(FileDescriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  // Gives what is there to read, and 0 only at the end.
  std::size_t read_some(std::span<char> buffer) const;
  // Fills the buffer unless the file ends first.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  void write(std::string_view bytes) const;
  // Network file systems report a full disk as late as this.
  void close();

 private:
  int number_ = -1;
  std::string name_;
};

}  // namespace analyzer
