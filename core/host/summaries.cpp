#include "summaries.hpp"

#include <set>

#include "unicode.hpp"

namespace analyzer {

std::string unit_id(const Unit& unit, const std::string& plugin) {
  Words parts{plugin};
  for (const Address& entry : unit.entries) {
    parts.push_back(entry.path);
    parts.insert(parts.end(), entry.members.begin(), entry.members.end());
  }
  return fleet::id_of(parts);
}

Summaries summaries_of(const SummariseRequest& request, const Result& result) {
  Summaries summaries;
  const std::string id = unit_id(request.unit, request.plugin);
  for (const RunResult& run : result.runs) {
    const auto number = std::ssize(summaries.records);
    summaries.records.push_back(
        {.id = fleet::id_of({id, std::to_string(number)}),
         .input = to_valid_utf8(run.saved_in.empty() ? run.info.input : run.saved_in),
         .number = number,
         .plugin = run.info.plugin,
         .content = fleet::summary_of(run)});
  }
  for (const InputError& error : result.errors) {
    summaries.records.push_back(
        fleet::error_record(error.input.empty() ? request.unit.path : error.input,
                            fleet::ErrorKind::unreadable, error.message, request.plugin));
  }
  std::set<std::string> outside;
  for (const std::string& path : result.files_read) {
    const bool is_within = std::ranges::any_of(request.unit.entries, [&](const Address& entry) {
      return path.starts_with(entry.path) &&
             (path.size() == entry.path.size() || path[entry.path.size()] == '/');
    });
    if (!is_within) outside.insert(path);
  }
  summaries.paths_outside.assign(outside.begin(), outside.end());
  return summaries;
}

}  // namespace analyzer
