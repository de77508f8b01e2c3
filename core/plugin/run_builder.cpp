#include "plugin/run_builder.hpp"

#include <fmt/format.h>

#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace analyzer {

Warnings::Cause& Warnings::cause_named(std::string_view name) {
  auto place = index_.find(name);
  if (place == index_.end()) {
    place = index_.emplace(name, causes_.size()).first;
    causes_.push_back({place->first});
  }
  return causes_[place->second];
}

void Warnings::append(const Warnings& later) {
  for (const Cause& cause : later.causes_) {
    for (const std::string& message : cause.shown) add(cause.name, message, later.incomplete_);
    cause_named(cause.name).count += cause.count - cause.shown.size();
  }
}

Strings Warnings::lines() const {
  Strings lines;
  for (const Cause& cause : causes_) {
    append_all(lines, cause.shown);
    if (cause.count > cause.shown.size()) {
      lines.push_back(fmt::format("and {} more: {}", cause.count - cause.shown.size(),
                                  decode_utf8(cause.name)));
    }
  }
  return lines;
}

}  // namespace analyzer

analyzer::TableBuilder& analyzer_sink::rows_of(analyzer_table_id table) {
  if (const auto known = rows.find(table); known != rows.end()) return known->second;
  const std::shared_lock lock(run.mutex);
  if (table == 0 || table > run.tables.size())
    throw analyzer::InterfaceViolation("an unknown table id");
  const auto& [name, columns] = run.tables[table - 1];
  const std::string& title = analyzer::find_named(run.call.plugin.reports, name)->title;
  analyzer::TableBuilder& builder = rows.try_emplace(table, columns, name, title).first->second;
  builder.decode_with(run.decoder);
  return builder;
}

void analyzer_sink::append(analyzer_sink later) {
  records.append(std::move(later.records));
  for (auto& [table, more] : later.rows) rows_of(table).append(std::move(more));
  warnings.append(later.warnings);
}

std::string analyzer_run::text(analyzer_text bytes) {
  return std::string(decoder.decode(analyzer::view_of(bytes)));
}

bool analyzer_run::is_growing() const {
  return call.is_watched() && model.state() != analyzer::RunState::ended;
}

std::vector<analyzer::Table> take_tables(analyzer_run& run) {
  std::vector<analyzer::Table> tables;
  for (analyzer_table_id id = 1; id <= run.tables.size(); ++id) {
    tables.push_back(std::move(run.sink.rows_of(id)).finish());
    tables.back().of_plugin = true;
  }
  return tables;
}
