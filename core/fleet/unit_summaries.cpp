#include "fleet/unit_summaries.hpp"

namespace analyzer::fleet {

ReportSelection reports_for_summary() {
  return {.implied = {"overview", "groups", "breakdown", "resources"},
          .options = {.findings = true},
          .lists_files = true};
}

std::string unit_id(const Unit& unit) {
  Strings parts{unit.plugin};
  for (const Address& entry : unit.entries) {
    parts.push_back(entry.path);
    parts.insert(parts.end(), entry.members.begin(), entry.members.end());
  }
  return id_of(parts);
}

Blob summarise_unit(const Unit& unit, const Result& result) {
  std::vector<Record> records;
  for (const RunResult& run : result.runs) {
    records.push_back({.id = id_of({unit_id(unit), std::to_string(records.size())}),
                       .input = run.saved_in.empty() ? run.info.input : run.saved_in,
                       .number = std::ssize(records),
                       .plugin = run.info.plugin,
                       .content = summary_of(run)});
  }
  for (const InputError& error : result.errors) {
    records.push_back(error_record(error.input.empty() ? unit.path : error.input,
                                   ErrorKind::unreadable, error.message, unit.plugin));
  }
  return pack(records).bytes;
}

Record error_record(const Skipped& skipped) {
  ErrorKind kind = ErrorKind::unclaimed;
  if (skipped.kind == Skipped::plugin_fault) kind = ErrorKind::plugin_fault;
  if (skipped.kind == Skipped::unreadable || skipped.kind == Skipped::damaged_archive ||
      skipped.kind == Skipped::error) {
    kind = ErrorKind::unreadable;
  }
  return error_record(skipped.path, kind, skipped.reason, skipped.plugin);
}

}  // namespace analyzer::fleet
