// Presents a file of the input tree to SQLite, as a virtual file system that holds only that file
// and cannot write. SQLite thus reads archives' members and pipes, and creates no journal.
#pragma once

#include <sqlite3.h>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// Whether these first bytes of a file are those of an SQLite database.
bool begins_like_database(std::string_view head);
// The same for a file. Throws if that cannot be read.
bool is_database_file(const sdk::Entry& file);

class DatabaseFile {
 public:
  // A file without random access, such as a compressed one, is read into memory up to `most_bytes`.
  // Throws sdk::Error if the file cannot be read or is no SQLite database.
  DatabaseFile(const sdk::Entry& file, std::size_t most_bytes);
  DatabaseFile(const DatabaseFile&) = delete;
  DatabaseFile& operator=(const DatabaseFile&) = delete;
  ~DatabaseFile();

  // Returns the name to pass to sqlite3_open_v2(). The connection must not outlive this object.
  const char* vfs_name() const { return vfs_name_.c_str(); }
  std::int64_t bytes() const { return bytes_; }
  // Says why the latest read failed, which SQLite reports only as an I/O error.
  const std::string& read_failure() const { return read_failure_; }

 private:
  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags,
                  int* granted_flags);
  std::size_t read_at(std::int64_t offset, std::span<char> buffer) const;
  int read_for_sqlite(std::int64_t offset, std::span<char> buffer) noexcept;

  sdk::Stream stream_;
  std::optional<std::string> copy_;  // the content, if the stream has no random access
  std::int64_t bytes_ = 0;
  std::int64_t declared_bytes_ = 0;  // more than `bytes_` if the file is cut off
  std::string read_failure_;
  std::string vfs_name_;
  sqlite3_vfs vfs_{};
};

}  // namespace hccl
