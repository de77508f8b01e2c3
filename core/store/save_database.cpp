#include <unistd.h>

#include <fmt/format.h>

#include "store/sqlite_file.hpp"
#include "store/virtual_table.hpp"

namespace analyzer {

// SQLite writes only to a file that it can name, and the output may be a pipe. So the database is
// built in a temporary file and then copied.
void save_database(const Result& result, const ByteSink& write) {
  const std::vector<SqlTable> tables = sql_tables(result);
  std::string path;
  const FileDescriptor file = temporary_file(path);
  try {
    const Database database = [&] {
      const std::unique_ptr<const char, int (*)(const char*)> unlink_after_opening(path.c_str(),
                                                                                   ::unlink);
      return Database(path);
    }();
    if (!result.runs.empty())
      database.execute(fmt::format("PRAGMA application_id = {}", sql_application_id));
    database.execute(fmt::format("PRAGMA user_version = {}", sql_schema_version));
    for (const SqlTable& table : tables) create_table(database, table);
    for (const SqlTable& table : tables) copy_rows(database, table);
  } catch (const SqlError& error) {
    throw std::runtime_error(fmt::format("cannot build the database{}: {}",
                                         error.is_of_statement ? "" : " in $TMPDIR", error.what()));
  }
  std::string buffer(1 << 20, 0);
  while (const std::size_t count = file.read_some(buffer)) write({buffer.data(), count});
}

}  // namespace analyzer
