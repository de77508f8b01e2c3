// Wraps SQLite in classes that own its handles and throw SqlError on failure.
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

  bool is_of_statement;               // the SQL is at fault, not the file, disk or memory
  std::optional<std::size_t> offset;  // where in the statement the error is
};

// Quotes a name for use in SQL.
std::string sql_name(std::string_view name);

// Returns a blob as text. The text lasts as long as the SQLite value, and need not be UTF-8.
Value value_of(sqlite3_value* value);

class Database {
 public:
  // Without a path, the database is in memory and spills to $TMPDIR. No journal is kept.
  explicit Database(const std::string& path = "");
  // Opens a database file's content, read-only. SQL that is stored in the file, such as a trigger,
  // is never run. `bytes` must outlive the result.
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

  // Returns null if the SQL has only white space and comments.
  sqlite3_stmt* handle() const { return handle_.get(); }
  // Returns the text after the statement.
  std::string_view rest() const { return rest_; }
  Strings columns() const;

  // Says whether a bound text is copied, or stays valid for as long as the statement may run.
  enum class Text { copied, kept_by_caller };
  // Sets a parameter, counted from 0. It keeps its value when the statement is run again.
  void bind(std::size_t parameter, const Value& value, Text text);

  // Calls `visit` for each row. Text, which includes blobs, is valid only during that call.
  void run(const std::function<void(Cells)>& visit = {});

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  std::string_view rest_;
};

}  // namespace analyzer
