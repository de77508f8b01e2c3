#include "render/formats.hpp"
#include "store/saved_database.hpp"

namespace analyzer {

void render_sqlite(const Result& result, const Style& /*style*/, Output& out) {
  if (!result.runs.empty())
    save_database(result, [&](std::string_view bytes) { out.write(bytes); });
}

void render_sqlite_list(const Table& table, const Style& /*style*/, Output& out) {
  save_database(std::span(&table, 1), [&](std::string_view bytes) { out.write(bytes); });
}

void render_sqlite_fleet(const FleetReport& report, const Style& /*style*/, Output& out) {
  save_database(report.tables, [&](std::string_view bytes) { out.write(bytes); });
}

}  // namespace analyzer
