#include "hccl/selection.hpp"

#include "hccl/captures.hpp"
#include "hccl/layout.hpp"
#include "hccl/rank_folder.hpp"

namespace hccl {
namespace {

constexpr std::uint64_t probed_bytes = 128 << 10;

bool should_hold_records(const sdk::Entry& entry) {
  return is_file_named(entry, merged_records_file) || is_file_named(entry, merged_matrix_file);
}

// The database counts too, so that the user can be told that a text export is needed.
bool is_merged_file(const sdk::Entry& entry) {
  return should_hold_records(entry) || is_file_named(entry, group_file) ||
         is_file_named(entry, merged_steps_file) || is_file_named(entry, "cluster_analysis.db");
}

// Whether this is a rank's folder or the output folder inside it. The name alone is not enough,
// because users wrap such folders in other folders with similar names.
bool is_rank_folder(const sdk::Entry& entry) {
  if (!entry.is_folder()) return false;
  if (entry.name() == rank_output_folder) return true;
  bool has_info = false;
  bool is_profile = entry.name().ends_with("_ascend_pt") || entry.name().ends_with("_ascend_ms");
  for (const sdk::Entry& child : entry.list()) {
    const std::string_view name = sdk::uncompressed_name(child.name());
    has_info = has_info || name.starts_with("profiler_info");
    is_profile = is_profile || name == rank_output_folder || name == rank_records_file;
  }
  return has_info && is_profile;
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

}  // namespace

int probe(const sdk::Entry& entry) {
  if (entry.is_folder()) {
    return is_part(entry) || holds_only_parts(entry) ? ANALYZER_CONFIDENCE_CERTAIN
                                                     : ANALYZER_CONFIDENCE_NONE;
  }
  if (recognise(entry, probed_bytes).layout) return ANALYZER_CONFIDENCE_CERTAIN;
  if (!is_merged_file(entry)) return ANALYZER_CONFIDENCE_NONE;
  // With only its name to go by, accept it if it or a neighbour should hold merged records.
  const auto folder = entry.parent();
  return folder && std::ranges::any_of(folder->list(), should_hold_records)
             ? ANALYZER_CONFIDENCE_WEAK
             : ANALYZER_CONFIDENCE_RELATED;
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
