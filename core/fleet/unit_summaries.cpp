#include "fleet/unit_summaries.hpp"

#include <set>

#include "base/unicode.hpp"

namespace analyzer {
namespace {

// An archive's members follow its path.
std::string flat_path(const Address& address) {
  std::string path = address.path;
  for (const std::string& member : address.members) {
    if (!member.empty()) path = path_below(path, member);
  }
  return path;
}

}  // namespace

ReportSelection wanted_for_summary() {
  return {.implied = fleet::summarised_reports, .options = {.findings = true}, .files_read = true};
}

std::string unit_id(const Unit& unit, const std::string& plugin) {
  Strings parts{plugin};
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

std::vector<Skipped> skipped_by(const Located& located, const std::vector<Claim>& claims,
                                const std::string& plugin) {
  std::vector<Skipped> errors;
  std::set<std::string> taken, whole_folders;
  for (const InputError& error : located.errors) {
    errors.push_back({error.input, Skipped::error, error.message, plugin});
    taken.insert(error.input);
  }
  for (const Unit& unit : located.units) {
    for (const Address& entry : unit.entries) taken.insert(flat_path(entry));
    if (unit.entries.size() == 1) whole_folders.insert(flat_path(unit.entries[0]));
  }
  const auto is_taken = [&](std::string path) {
    const auto within = taken.lower_bound(path + '/');
    if (taken.contains(path) || (within != taken.end() && within->starts_with(path + '/')))
      return true;
    while (!whole_folders.contains(path) && path.find('/') != std::string::npos) {
      path.resize(path.rfind('/'));
    }
    return whole_folders.contains(path);
  };
  for (const Claim& claim : claims) {
    if (is_taken(flat_path(claim.address))) continue;
    errors.push_back(
        {claim.path, Skipped::stray, plugin + " recognised it, but selected no run in it", plugin});
  }
  return errors;
}

}  // namespace analyzer
