#include "plugin/run_builder.hpp"

#include <mutex>

#include "plugin/abi_convert.hpp"

analyzer::TableBuilder& analyzer_sink::rows_of(analyzer_table_id table) {
  if (const auto known = rows.find(table); known != rows.end()) return known->second;
  const std::shared_lock lock(run.mutex);
  if (table == 0 || table > run.tables.size())
    throw analyzer::InterfaceViolation("an unknown table id");
  return rows.try_emplace(table, run.tables[table - 1].columns).first->second;
}

void analyzer_sink::append(analyzer_sink later) {
  records.append(std::move(later.records));
  for (auto& [table, more] : later.rows) rows_of(table).append(std::move(more));
  warnings.append(later.warnings);
}
