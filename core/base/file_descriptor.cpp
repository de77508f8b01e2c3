#include "base/file_descriptor.hpp"

#include <unistd.h>

#include "base/errors.hpp"

namespace analyzer {
namespace {

// Repeats a read or write while a signal interrupts it, and returns the number of bytes moved.
template <class SystemCall>
std::size_t retry_transfer(const std::string& name, SystemCall call) {
  while (true) {
    if (const ssize_t count = call(); count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw errno_error(name);
  }
}

}  // namespace

FileDescriptor::FileDescriptor(int number, std::string name)
    : number_(number), name_(std::move(name)) {
  if (number < 0) throw errno_error(name_);
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  return *this;
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) ::close(number_);
}

std::size_t FileDescriptor::read_some(std::span<char> buffer) const {
  return retry_transfer(name_, [&] { return ::read(number_, buffer.data(), buffer.size()); });
}

std::size_t FileDescriptor::read_at(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = retry_transfer(name_, [&] {
      return ::pread(number_, buffer.data() + filled, buffer.size() - filled,
                     static_cast<off_t>(offset + filled));
    });
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void FileDescriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        retry_transfer(name_, [&] { return ::write(number_, bytes.data(), bytes.size()); }));
  }
}

void FileDescriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0) throw errno_error(name_);
}

}  // namespace analyzer
