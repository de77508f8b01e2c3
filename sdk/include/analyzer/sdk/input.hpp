// The host presents files, folders, archives and standard input as one read-only tree. An `Entry`
// is a file or folder of that tree, and a `Stream` is an open file.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base.hpp"
#include "limits.hpp"

namespace analyzer::sdk {

// An open file, from `Entry::open_text()` or `Entry::open_binary()`. Only one thread may use it at
// a time, except through `read_at()`. A failure to read throws `Error`.
//
// The host decompresses the file as it is read. If the compression is damaged, the stream yields
// all that can be decoded, and the host warns of the damage once the stream has been read to its
// end and destroyed.
class Stream {
 public:
  // The SDK calls this.
  Stream(detail::Link link, const analyzer_entry* file, analyzer_stream* handle)
      : link_(link), file_(file), handle_(handle, link.host->input->close) {}

  // Reads into the buffer, which must not be empty. Returns how many bytes it read: at least one,
  // or 0 at the end.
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

  // Returns whether the file may still be growing, because the user gave `--watch`.
  bool is_watched() const { return link_.is_watched(); }

  // Returns the size in bytes if `read_at()` works on this stream, and nullopt otherwise, as for a
  // compressed file.
  std::optional<std::int64_t> seekable_bytes() const {
    return detail::from_abi(link_.host->input->seekable_bytes(handle_.get()));
  }

  // Reads from a byte offset, and returns how many bytes it read. It fills the buffer unless the
  // stream ends first. Several threads may call it at once.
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

// A file or folder of the input tree. It is cheap to copy, and threads may share it. It is valid
// until the callback returns, and so are the texts that it returns.
//
// An archive appears as a folder when the host meets it while searching for runs, or when
// `Call::at_path()` names it. `list()` and `find()` return an archive as a plain file.
class Entry {
 public:
  // The SDK calls this.
  Entry(detail::Link link, const analyzer_entry* handle) : link_(link), handle_(handle) {}

  // The SDK calls this to turn a null handle into nullopt.
  static std::optional<Entry> if_found(detail::Link link, const analyzer_entry* handle) {
    return handle ? std::optional(Entry(link, handle)) : std::nullopt;
  }

  // Returns the last component of the path, with any suffix such as ".gz".
  std::string_view name() const { return detail::from_abi(input().name(handle_)); }
  // Returns the input as the user typed it, followed by the path from there to this entry. Use it
  // only for display, since the entry may lie inside an archive.
  std::string_view path() const { return detail::from_abi(input().path(handle_)); }
  // Returns whether the entry is a folder.
  bool is_folder() const { return input().is_folder(handle_) != 0; }
  // Returns the size in bytes before decompression, or nullopt if it is unknown.
  std::optional<std::int64_t> stored_bytes() const {
    return detail::from_abi(input().stored_bytes(handle_));
  }
  // Returns the time of the last change in nanoseconds since 1970, or nullopt if it is unknown.
  std::optional<std::int64_t> modified_ns() const {
    return detail::from_abi(input().modified_ns(handle_));
  }

  // Returns whether the job may still be writing the entry, because the user gave `--watch`. A last
  // record that is cut off, or a missing end, then deserves no warning.
  bool is_watched() const { return link_.is_watched(); }

  // Returns the folder that contains this entry, or nullopt if there is none.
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

  // Opens the file as UTF-8 text. It drops a UTF-8 byte order mark, and refuses a file that has the
  // mark of UTF-16. Otherwise it behaves like `open_binary()`.
  Stream open_text() const { return open(ANALYZER_OPEN_TEXT); }
  // Opens the file from its start. Files may be opened in any order, and repeatedly. It throws
  // `Error` on failure, with the status `ANALYZER_MISSING` if the file no longer exists.
  Stream open_binary() const { return open(ANALYZER_OPEN_BINARY); }

  // Returns an Error that names this entry, for the caller to throw.
  Error error(const std::string& cause, Place place = {}) const {
    return Error(cause, handle_, place);
  }

  // Returns the handle by which the C interface knows this entry.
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
