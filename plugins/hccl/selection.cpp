#include "hccl/selection.hpp"

#include "hccl/captures.hpp"
#include "hccl/database_layout.hpp"
#include "hccl/msprof_folder.hpp"
#include "hccl/rank_folder.hpp"
#include "hccl/step_times.hpp"

namespace hccl {
namespace {

constexpr std::uint64_t probed_bytes = 128 << 10;
// Bounds the memory that is spent on a compressed database of some other program.
constexpr std::size_t most_probed_database_bytes = 256 << 20;

// A claim below ANALYZER_CONFIDENCE_RELATED counts only if the user named the file.
constexpr int only_if_named = ANALYZER_CONFIDENCE_RELATED - 1;

bool should_hold_records(const sdk::Entry& entry) {
  return is_file_named(entry, merged_records_file) || is_file_named(entry, merged_matrix_file) ||
         is_file_named(entry, merged_database);
}

bool is_merged_file(const sdk::Entry& entry) {
  return should_hold_records(entry) || is_file_named(entry, group_file) ||
         is_file_named(entry, merged_steps_file);
}

// Whether this is a rank's folder or the output folder inside it. The name alone is not enough,
// because users wrap such folders in other folders with similar names.
bool is_rank_folder(const sdk::Entry& entry) {
  if (!entry.is_folder()) return false;
  if (entry.name() == rank_output_folder || is_msprof_folder(rank_folder_of(entry))) return true;
  const bool is_named_so =
      entry.name().ends_with("_ascend_pt") || entry.name().ends_with("_ascend_ms");
  bool names_rank = false;
  bool has_outputs = false;
  for (const sdk::Entry& child : entry.list()) {
    const std::string_view name = sdk::uncompressed_name(child.name());
    if (is_named_so && name == rank_output_folder) return true;
    names_rank = names_rank || name.starts_with("profiler_info") || is_timeline_file(child);
    has_outputs = has_outputs || name == rank_output_folder || name == rank_records_file ||
                  name == rank_steps_file || is_rank_database(child);
  }
  return names_rank && (is_named_so || has_outputs);
}

bool is_part(const sdk::Entry& entry) {
  return is_merged_file(entry) || is_rank_folder(entry) ||
         (entry.is_folder() && entry.name() == merged_folder);
}

// Only such a folder is claimed whole. Claiming a mixed one would hide files from other plugins.
bool holds_only_parts(const sdk::Entry& folder) {
  std::vector<sdk::Entry> children = folder.list();
  std::erase_if(children, [](const sdk::Entry& child) { return child.name().starts_with('.'); });
  return !children.empty() && std::ranges::all_of(children, is_part);
}

// The parts of profiles that were found in one INPUT.
struct FoundParts {
  void add(const sdk::Entry& entry) {
    if (is_rank_folder(entry) || is_merged_file(entry)) {
      parts.push_back(entry);
    } else if (entry.is_folder()) {
      // Any other folder was claimed because it holds only parts, so its entries need no check.
      const bool may_hold_others = entry.name() == merged_folder;
      for (const sdk::Entry& child : entry.list()) {
        if (child.is_folder() && child.name() == merged_folder) {
          add(child);
        } else if (may_hold_others ? is_part(child) : !child.name().starts_with('.')) {
          parts.push_back(child);
        }
      }
    } else {
      loose_files.push_back(entry);
    }
  }

  std::vector<sdk::Entry> parts;
  std::vector<sdk::Entry> loose_files;  // files that were recognised only by their content
};

// Files that are found outside a rank's folder are read alone. Of those that lie side by side and
// repeat each other, only one must become a run.
int confidence_beside(const sdk::Entry& file, std::initializer_list<std::string_view> preferred) {
  const auto folder = file.parent();
  const bool gives_way = folder && std::ranges::any_of(preferred, [&](std::string_view name) {
                           return folder->find(name).has_value();
                         });
  return gives_way ? only_if_named : ANALYZER_CONFIDENCE_CERTAIN;
}

int confidence_in_database(const sdk::Entry& file, std::size_t most_bytes) {
  const Database database(file, most_bytes);
  if (!has_communication_or_steps(database)) {
    return is_timeline(database) ? ANALYZER_CONFIDENCE_RELATED : ANALYZER_CONFIDENCE_NONE;
  }
  return is_rank_database(file) ? confidence_beside(file, {rank_records_file})
                                : ANALYZER_CONFIDENCE_CERTAIN;
}

int confidence_in_content(const sdk::Entry& file) {
  const std::string head = head_of(file);
  if (begins_like_database(head)) {
    try {
      return confidence_in_database(file, probed_bytes);
    } catch (const sdk::Error&) {
      // Parsing says what is wrong with it.
      const bool is_ours = is_rank_database(file) || is_timeline_file(file);
      return is_ours ? ANALYZER_CONFIDENCE_RELATED : ANALYZER_CONFIDENCE_NONE;
    }
  }
  if (step_header_in(head) != StepHeader::none) {
    return is_file_named(file, rank_steps_file)
               ? confidence_beside(file, {rank_records_file, rank_databases.front()})
               : ANALYZER_CONFIDENCE_CERTAIN;
  }
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  const bool may_be_object = first == std::string::npos || head[first] == '{';
  return may_be_object && recognise(file, probed_bytes).layout ? ANALYZER_CONFIDENCE_CERTAIN
                                                               : ANALYZER_CONFIDENCE_NONE;
}

}  // namespace

int probe(const sdk::Entry& entry) {
  if (entry.is_folder()) {
    return is_part(entry) || holds_only_parts(entry) ? ANALYZER_CONFIDENCE_CERTAIN
                                                     : ANALYZER_CONFIDENCE_NONE;
  }
  const int confidence = confidence_in_content(entry);
  if (confidence != ANALYZER_CONFIDENCE_NONE || !is_merged_file(entry)) return confidence;
  // With only its name to go by, accept it if it or a neighbour should hold merged records.
  const auto folder = entry.parent();
  return folder && std::ranges::any_of(folder->list(), should_hold_records)
             ? ANALYZER_CONFIDENCE_WEAK
             : ANALYZER_CONFIDENCE_RELATED;
}

int probe_further(const sdk::Entry& file) try {
  // A compressed timeline can take gigabytes, and its name has already given it away.
  if (is_timeline_file(file) || !is_database_file(file)) return ANALYZER_CONFIDENCE_NONE;
  return confidence_in_database(file, most_probed_database_bytes);
} catch (const sdk::Error&) {
  return ANALYZER_CONFIDENCE_NONE;
}

std::vector<sdk::Unit> select_profiles(const sdk::Call& call,
                                       const std::vector<sdk::Claim>& claims) {
  std::vector<sdk::Unit> units;
  for (auto first = claims.begin(), end = first; first != claims.end(); first = end) {
    const bool is_input = first->entry.path() == first->input;
    FoundParts found;
    do {
      if (!end->forced) found.add(end->entry);
    } while (++end != claims.end() && end->input == first->input &&
             // the same path again means that the INPUT was repeated
             end->entry.path() != first->entry.path());

    std::vector<sdk::Unit> runs = runs_among(found.parts);
    // A single run is named after the INPUT, however deep inside the INPUT it lies.
    if (runs.size() == 1 && !first->in_fleet) {
      const auto input = is_input ? first->entry : call.at_path(first->input);
      if (input && input->is_folder()) {
        runs.front().front() = *input;
      } else {
        runs.front() = {first->entry};
      }
    }
    for (const sdk::Entry& file : found.loose_files) runs.push_back({file});
    if (runs.empty()) runs.push_back({first->entry});
    std::ranges::move(runs, std::back_inserter(units));
  }
  return units;
}

}  // namespace hccl
