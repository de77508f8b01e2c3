#include "model/result.hpp"

namespace analyzer {

Strings Result::report_names() const {
  Strings names = names_of(tables);
  for (const RunResult& run : runs) append_missing(names, names_of(run.reports));
  return names;
}

void Result::append(Result other) {
  append_all(runs, other.runs);
  append_all(errors, other.errors);
  append_all(warnings, other.warnings);
  append_all(notes, other.notes);
  append_all(inputs, other.inputs);
  append_all(files_read, other.files_read);
}

void keep_selected(std::vector<Table>& tables, std::string_view plugin,
                   const ReportSelection& selection) {
  std::vector<OfferedReport> offered;
  for (const Table& table : tables) offered.push_back({table.name, table.of_plugin});
  std::vector<Table> kept;
  for (const std::string& name : selection.select(plugin, offered)) {
    if (const Table* table = find_named(tables, name)) kept.push_back(*table);
  }
  tables = std::move(kept);
}

}  // namespace analyzer
