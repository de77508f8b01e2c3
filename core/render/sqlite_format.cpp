#include "formats.hpp"
#include "saved_database.hpp"

namespace analyzer {

void render_sqlite(const Result& result, const Style& /*style*/, Output& out) {
  if (!result.runs.empty())
    save_database(result, [&](std::string_view bytes) { out.write(bytes); });
}

void render_sqlite_list(const Table& table, const Style& /*style*/, Output& out) {
  save_database(table, [&](std::string_view bytes) { out.write(bytes); });
}

}  // namespace analyzer
