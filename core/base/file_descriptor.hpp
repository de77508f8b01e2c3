// An owning wrapper around a POSIX file descriptor.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace analyzer {

// Failures throw std::system_error, with the file's name in the message.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  // Takes the result of open() or a similar call, and throws if that call failed.
  FileDescriptor(int number, std::string name);
  FileDescriptor(FileDescriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  // Reads the bytes that are available, and returns their number. Returns 0 only at the end.
  std::size_t read_some(std::span<char> buffer) const;
  // Fills the buffer unless the file ends first.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  void write(std::string_view bytes) const;
  // Unlike the destructor, this throws: a network file system may report a full disk only now.
  void close();

 private:
  int number_ = -1;
  std::string name_;
};

}  // namespace analyzer
