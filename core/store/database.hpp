// SQLite, with owners for its handles and exceptions for its failures.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/strings.hpp"
#include "model/table_builder.hpp"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace analyzer {

struct SqlError : std::runtime_error {
  explicit SqlError(sqlite3* database);

  bool is_of_statement;               // and not of the file, the disk or the memory
  std::optional<std::size_t> offset;  // in the statement
};

// A name in quotes, so that no character of it is SQL.
std::string sql_name(std::string_view name);

// A blob is returned as text. Either lasts as long as the SQLite value, and need not be UTF-8.
Value value_of(sqlite3_value* value);

class Database {
 public:
  // With no path it lies in memory, and then in an unlinked file under $TMPDIR. It has no journal.
  explicit Database(const std::string& path = "");
  // Read-only. The bytes must outlive it. None of their views, triggers or expressions is run.
  static Database reading(std::string_view bytes);

  sqlite3* handle() const { return handle_.get(); }
  void execute(const std::string& statements) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  // Takes the first statement of `sql`.
  Statement(const Database& database, std::string_view sql);

  // Null if the text has only blanks and comments.
  sqlite3_stmt* handle() const { return handle_.get(); }
  // The text after the statement.
  std::string_view rest() const { return rest_; }
  Strings columns() const;

  // Runs it to its end. The cells' texts last for one visit, and a blob is given as text.
  void run(const std::function<void(Cells)>& visit = {});

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  std::string_view rest_;
};

}  // namespace analyzer
