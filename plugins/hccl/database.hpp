// Opens an SQLite database as untrusted input. Nothing that the file defines is run: no view,
// trigger, virtual table or generated column. table_reader.hpp reads its rows.
#pragma once

#include <limits>
#include <memory>

#include "hccl/database_file.hpp"

namespace hccl {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

class Database {
 public:
  static constexpr std::size_t whole_file = std::numeric_limits<std::size_t>::max();

  // `most_bytes` limits how much of a compressed file is read. Throws sdk::Error if the list of
  // tables cannot be read.
  explicit Database(const sdk::Entry& file, std::size_t most_bytes = whole_file);

  const sdk::Entry& entry() const { return entry_; }
  std::int64_t bytes() const { return file_.bytes(); }

  // A view does not count as a table.
  bool has_table(const std::string& name) const;
  // Returns null on failure.
  Statement prepare(const std::string& sql) const;
  // Says why the latest call to SQLite failed.
  std::string last_failure() const;

 private:
  sdk::Entry entry_;
  DatabaseFile file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
};

}  // namespace hccl
