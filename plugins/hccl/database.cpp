#include "hccl/database.hpp"

namespace hccl {

Database::Database(const sdk::Entry& file, std::size_t most_bytes)
    : entry_(file), file_(file, most_bytes) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2("input", &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                                     file_.vfs_name());
  connection_.reset(opened);
  if (status != SQLITE_OK) throw file.error(last_failure());

  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                            SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML}) {
    sqlite3_db_config(opened, feature, 0, nullptr);
  }
  sqlite3_drop_modules(opened, nullptr);
  // Compiling a query makes SQLite read the schema. The pragma finds damaged pages earlier.
  const char* start = "PRAGMA cell_size_check = ON; SELECT 1 FROM sqlite_schema LIMIT 0";
  if (sqlite3_exec(opened, start, nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw file.error("its list of tables cannot be read: " + last_failure());
  }
}

bool Database::has_table(const std::string& name) const {
  return sqlite3_table_column_metadata(connection_.get(), "main", name.c_str(), nullptr, nullptr,
                                       nullptr, nullptr, nullptr, nullptr) == SQLITE_OK;
}

Statement Database::prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr);
  return {statement, sqlite3_finalize};
}

std::string Database::last_failure() const {
  const bool is_of_read = sqlite3_errcode(connection_.get()) == SQLITE_IOERR;
  return is_of_read ? file_.read_failure() : sqlite3_errmsg(connection_.get());
}

}  // namespace hccl
