#include <unistd.h>

#include <fmt/format.h>

#include "store/saved_database.hpp"

namespace analyzer {
namespace {

// SQLite writes only to a file that it can name, and the result may be for a pipe.
void save_tables(const std::vector<SqlTable>& tables, const std::string& header,
                 const ByteSink& write) {
  std::string path;
  const FileDescriptor file = temporary_file(path);
  try {
    const Database database = [&] {
      const std::unique_ptr<const char, int (*)(const char*)> name(path.c_str(), ::unlink);
      return Database(path);
    }();
    database.execute(header);
    for (const SqlTable& table : tables) create_table(database, table);
    for (const SqlTable& table : tables) fill_table(database, table);
  } catch (const SqlError& error) {
    throw std::runtime_error(fmt::format("cannot build the database{}: {}",
                                         error.is_of_statement ? "" : " in $TMPDIR", error.what()));
  }
  std::string buffer(1 << 20, 0);
  while (const std::size_t count = file.read_some(buffer)) write({buffer.data(), count});
}

}  // namespace

void save_database(const Result& result, const ByteSink& write) {
  save_tables(sql_tables(result),
              fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                          sql_application_id, sql_schema_version),
              write);
}

void save_database(std::span<const Table> lists, const ByteSink& write) {
  std::vector<SqlTable> tables;
  for (const Table& list : lists) tables.push_back(sql_table(list));
  save_tables(tables, fmt::format("PRAGMA user_version = {}", sql_schema_version), write);
}

}  // namespace analyzer
