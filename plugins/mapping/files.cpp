#include "mapping/files.hpp"

#include <re2/re2.h>

#include "mapping/rows.hpp"

namespace mapping {
namespace {

// Every file of a folder is offered to every mapping, so a probe reads little.
constexpr std::size_t head_bytes = 16 << 10;

bool is_json(std::string_view head) {
  const auto skip_spaces = [&] {
    head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  };
  skip_spaces();
  // A log line can begin with "[" too, as "[INFO]" does.
  if (head.starts_with('[')) head.remove_prefix(1);
  skip_spaces();
  return head.starts_with('{') || head.starts_with(']');
}

// A mapping that asks for more columns is surer. All stay below ANALYZER_CONFIDENCE_LIKELY, so
// that a compiled plugin for the same format wins.
int confidence_of(const Input& input) {
  constexpr std::size_t least = 35, most = ANALYZER_CONFIDENCE_LIKELY - 1;
  return static_cast<int>(std::min(least + input.required_columns.size(), most));
}

bool has_required_text(const Input& input, const std::string& head) {
  return !input.required_text || RE2::PartialMatch(head, *input.required_text);
}

std::string_view without_final_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

// Returns the folder whose files are one run with this one: the INPUT or, in a fleet, the INPUT's
// child. Returns nullopt for a file that is itself at that level.
std::optional<sdk::Entry> folder_of_run(const sdk::Claim& claim) {
  const std::size_t input_size = without_final_slashes(claim.input).size();
  const std::string_view path = claim.entry.path();
  auto levels = std::ranges::count(path.substr(std::min(input_size, path.size())), '/');
  if (claim.in_fleet && levels > 1) --levels;
  std::optional<sdk::Entry> folder;
  for (; levels > 0; --levels) {
    const std::optional<sdk::Entry> above = folder.value_or(claim.entry).parent();
    if (above) folder = above;
  }
  return folder;
}

}  // namespace

bool starts_as_json(const sdk::Entry& file) {
  return is_json(file.open_text().read_up_to(head_bytes));
}

int probe(const Mapping& mapping, const sdk::Entry& entry) {
  const Input& input = mapping.input;
  const bool has_marks =
      !input.required_columns.empty() || input.required_text || input.reads_lines;
  if (entry.is_folder() || !has_marks) return ANALYZER_CONFIDENCE_NONE;
  const std::string head = entry.open_text().read_up_to(head_bytes);
  if (!has_required_text(input, head)) return ANALYZER_CONFIDENCE_NONE;
  bool fits = false;
  if (input.reads_lines) {
    fits = input.required_text || lines_fit(input, head);
  } else {
    fits = is_json(head) ? input.reads_json && json_fits(input, head)
                         : input.reads_tables && table_fits(input, head);
  }
  return fits ? confidence_of(input) : ANALYZER_CONFIDENCE_NONE;
}

int probe_further(const Mapping& mapping, const sdk::Entry& file) {
  const Input& input = mapping.input;
  if (!input.reads_json || input.required_columns.empty()) return ANALYZER_CONFIDENCE_NONE;
  const std::string head = file.open_text().read_up_to(head_bytes);
  const bool fits = head.size() == head_bytes && is_json(head) && has_required_text(input, head) &&
                    whole_json_fits(input, file);
  return fits ? confidence_of(input) : ANALYZER_CONFIDENCE_NONE;
}

// Files that are named one by one, as a shell's "*" does it, are one run too.
std::vector<sdk::Unit> join_files(const std::vector<sdk::Claim>& claims) {
  std::vector<sdk::Unit> units;
  std::map<std::string_view, std::size_t> by_folder;
  for (const sdk::Claim& claim : claims) {
    const std::optional<sdk::Entry> folder = folder_of_run(claim);
    if (claim.forced || (claim.in_fleet && !folder)) {
      units.push_back({claim.entry});
      continue;
    }
    const auto [place, is_new] = by_folder.try_emplace(folder ? folder->path() : "", units.size());
    if (is_new) units.push_back(folder ? sdk::Unit{*folder} : sdk::Unit{});
    units[place->second].push_back(claim.entry);
  }
  return units;
}

}  // namespace mapping
