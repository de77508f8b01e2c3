#include "plugin/run_builder.hpp"

#include <mutex>

#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

analyzer::TableBuilder& analyzer_sink::rows_of(analyzer_table_id table) {
  if (const auto known = rows.find(table); known != rows.end()) return known->second;
  const std::shared_lock lock(run.mutex);
  if (table == 0 || table > run.tables.size())
    throw analyzer::InterfaceViolation("an unknown table id");
  const auto& [name, columns] = run.tables[table - 1];
  const std::string& title = analyzer::find_named(run.call.plugin.reports, name)->title;
  return rows.try_emplace(table, columns, name, title).first->second;
}

void analyzer_sink::append(analyzer_sink later) {
  records.append(std::move(later.records));
  for (auto& [table, more] : later.rows) rows_of(table).append(std::move(more));
  warnings.append(later.warnings);
}

std::string analyzer_run::text(analyzer_text bytes) {
  return std::string(decoder.decode(analyzer::view_of(bytes)));
}

std::vector<analyzer::Table> take_tables(analyzer_run& run) {
  std::vector<analyzer::Table> tables;
  for (analyzer_table_id id = 1; id <= run.tables.size(); ++id) {
    tables.push_back(std::move(run.sink.rows_of(id)).finish());
    tables.back().of_plugin = true;
  }
  return tables;
}
