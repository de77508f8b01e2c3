#include "store/database.hpp"

#include <sqlite3.h>

namespace analyzer {
namespace {

void check(int code, sqlite3* database) {
  if (code != SQLITE_OK) throw SqlError(database);
}

}  // namespace

Value value_of(sqlite3_value* value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return std::int64_t{sqlite3_value_int64(value)};
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    default:
      const auto* text = static_cast<const char*>(sqlite3_value_blob(value));
      return std::string_view(text, sqlite3_value_bytes(value));
  }
}

SqlError::SqlError(sqlite3* database)
    : std::runtime_error(sqlite3_errmsg(database)),
      is_of_statement(sqlite3_errcode(database) == SQLITE_ERROR) {
  if (const int at = sqlite3_error_offset(database); at >= 0) offset = at;
}

std::string sql_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char each : name) quoted.append(each == '"' ? 2 : 1, each);
  return quoted + '"';
}

Database::Database(const std::string& path) : handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  // The file is ours alone, and many network file systems have no working locks.
  const int code = sqlite3_open_v2(path.c_str(), &opened,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none");
  handle_.reset(opened);
  check(code, opened);
  // Without this, SQLite silently takes a mistyped "name" for a string.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536");
}

Database Database::reading(std::string_view bytes) {
  Database database(":memory:");
  sqlite3* handle = database.handle();
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  // Only with this does SQLite read what is left of a file that was cut off.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  sqlite3_drop_modules(handle, nullptr);
  const auto size = static_cast<sqlite3_int64>(bytes.size());
  check(sqlite3_deserialize(handle, "main",
                            reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())), size,
                            size, SQLITE_DESERIALIZE_READONLY),
        handle);
  return database;
}

void Database::execute(const std::string& statements) const {
  check(sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr), handle());
}

Statement::Statement(const Database& database, std::string_view sql)
    : handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  check(sqlite3_prepare_v2(database.handle(), sql.data(), static_cast<int>(sql.size()), &prepared,
                           &rest),
        database.handle());
  handle_.reset(prepared);
  rest_ = sql.substr(rest - sql.data());
}

Strings Statement::columns() const {
  Strings names;
  for (int i = 0; i < sqlite3_column_count(handle()); ++i) {
    names.emplace_back(sqlite3_column_name(handle(), i));
  }
  return names;
}

void Statement::bind(std::size_t parameter, const Value& value, Text text) {
  const int number = static_cast<int>(parameter) + 1;
  int code = SQLITE_OK;
  if (const auto* bytes = std::get_if<std::string_view>(&value)) {
    code =
        sqlite3_bind_text64(handle(), number, bytes->empty() ? "" : bytes->data(), bytes->size(),
                            text == Text::copied ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8);
  } else if (const auto* real = std::get_if<double>(&value)) {
    code = sqlite3_bind_double(handle(), number, *real);
  } else if (is_null(value)) {
    code = sqlite3_bind_null(handle(), number);
  } else {
    code = sqlite3_bind_int64(handle(), number,
                              optional_of<std::int64_t>(value).value_or(value == Value(true)));
  }
  if (code != SQLITE_OK) throw SqlError(sqlite3_db_handle(handle()));
}

void Statement::run(const std::function<void(Cells)>& visit) {
  std::vector<Value> row(sqlite3_column_count(handle()));
  while (sqlite3_step(handle()) == SQLITE_ROW) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = value_of(sqlite3_column_value(handle(), static_cast<int>(i)));
    if (visit) visit(row);
  }
  check(sqlite3_reset(handle()), sqlite3_db_handle(handle()));
}

}  // namespace analyzer
