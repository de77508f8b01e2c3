// How a plugin reads its input: an Entry is a file or folder, and a Stream is an open file.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base.hpp"
#include "limits.hpp"

namespace analyzer::sdk {

// A file's bytes, decompressed. Only one thread may use it at a time, except through read_at(). A
// failure to read throws Error.
class Stream {
 public:
  Stream(detail::Link link, const analyzer_entry* file, analyzer_stream* handle)
      : link_(link), file_(file), handle_(handle, link.host->input->close) {}

  // Returns how many bytes it read: at least one, or 0 at the end.
  std::size_t read(std::span<char> buffer) {
    std::size_t count = 0;
    link_.check(link_.host->input->read(handle_.get(), buffer.data(), buffer.size(), &count));
    return count;
  }

  // Returns the next `most` bytes, or fewer at the end.
  std::string read_up_to(std::size_t most) {
    constexpr std::size_t step = 16 << 10;
    std::string bytes;
    for (std::size_t count = 1; count > 0 && bytes.size() < most;) {
      const std::size_t filled = bytes.size();
      bytes.resize(most - filled < step ? most : filled + step);
      count = read({bytes.data() + filled, bytes.size() - filled});
      bytes.resize(filled + count);
    }
    return bytes;
  }

  // Returns how many threads may work on this stream, including the calling thread.
  unsigned threads() const { return link_.threads(); }

  // Returns the size if read_at() works on this stream, and nullopt otherwise.
  std::optional<std::int64_t> seekable_bytes() const {
    return detail::from_abi(link_.host->input->seekable_bytes(handle_.get()));
  }

  // Returns how many bytes it read. It fills the buffer unless the stream ends first.
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const {
    std::size_t count = 0;
    link_.check(
        link_.host->input->read_at(handle_.get(), offset, buffer.data(), buffer.size(), &count));
    return count;
  }

  // Returns an Error that names this file, for the caller to throw.
  Error error(const std::string& cause, Place place = {}) const {
    return Error(cause, file_, place);
  }

 private:
  detail::Link link_;
  const analyzer_entry* file_;
  std::unique_ptr<analyzer_stream, void (*)(analyzer_stream*)> handle_;
};

// A file or folder of the input tree. It is cheap to copy, and threads may share it.
class Entry {
 public:
  Entry(detail::Link link, const analyzer_entry* handle) : link_(link), handle_(handle) {}

  static std::optional<Entry> if_found(detail::Link link, const analyzer_entry* handle) {
    return handle ? std::optional(Entry(link, handle)) : std::nullopt;
  }

  std::string_view name() const { return detail::from_abi(input().name(handle_)); }
  std::string_view path() const { return detail::from_abi(input().path(handle_)); }
  bool is_folder() const { return input().is_folder(handle_) != 0; }
  std::optional<std::int64_t> stored_bytes() const {
    return detail::from_abi(input().stored_bytes(handle_));
  }
  std::optional<std::int64_t> modified_ns() const {
    return detail::from_abi(input().modified_ns(handle_));
  }

  std::optional<Entry> parent() const {
    return if_found(link_, input().parent(link_.call, handle_));
  }
  // Looks up a relative path, which may have several components. Returns nullopt if it is absent.
  std::optional<Entry> find(std::string_view path) const {
    return if_found(link_, input().find(link_.call, handle_, detail::to_abi(path)));
  }

  // Returns what the folder contains now, in byte order of the names.
  std::vector<Entry> list() const {
    const analyzer_entry* const* handles = nullptr;
    std::size_t count = 0;
    link_.check(input().list(link_.call, handle_, &handles, &count));
    std::vector<Entry> entries;
    entries.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries.emplace_back(link_, handles[i]);
    return entries;
  }

  // open_text() drops a UTF-8 byte order mark, and refuses a file that does not begin as UTF-8.
  // Both throw Error on failure, with the status ANALYZER_MISSING if the file no longer exists.
  Stream open_text() const { return open(ANALYZER_OPEN_TEXT); }
  Stream open_binary() const { return open(ANALYZER_OPEN_BINARY); }

  // Returns an Error that names this entry, for the caller to throw.
  Error error(const std::string& cause, Place place = {}) const {
    return Error(cause, handle_, place);
  }

  const analyzer_entry* handle() const { return handle_; }

 private:
  const analyzer_input_api& input() const { return *link_.host->input; }

  Stream open(std::uint32_t mode) const {
    analyzer_stream* stream = nullptr;
    link_.check(input().open(link_.call, handle_, mode, &stream));
    return {link_, handle_, stream};
  }

  detail::Link link_;
  const analyzer_entry* handle_;
};

}  // namespace analyzer::sdk
