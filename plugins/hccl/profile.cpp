#include "hccl/profile.hpp"

#include <map>

#include <fmt/format.h>

#include "hccl/rank_folder.hpp"

namespace hccl {
namespace {

bool is_matrix_file(const CommunicationFile& file) { return file.layout.is_matrix; }

bool is_database(const sdk::Entry& file) { return file.name().ends_with(".db"); }

class FileFinder {
 public:
  FileFinder(Profile& profile, sdk::Sink& warnings) : profile_(profile), warnings_(warnings) {}

  void take_lone_file(const sdk::Entry& file) {
    const DetectedLayout recognised = recognise(file);
    if (!recognised.layout) throw sdk::Error(*recognised.problem);
    CommunicationFile found{file, *recognised.layout};
    if (found.layout.is_merged) {
      (found.layout.is_matrix ? profile_.merged_matrix : profile_.merged_records) = found;
      return;
    }
    const auto folder = file.parent();
    const auto above = folder ? folder->parent() : std::nullopt;
    auto rank = folder ? rank_of(folder->list()) : std::nullopt;
    if (!rank && above) rank = rank_of(above->list());
    if (!rank) warn_of_unknown_rank(file);
    found.rank = rank.value_or(0);
    profile_.rank_files.push_back(found);
  }

  void take_parts(const Entries& parts) {
    profile_.groups = file_named(parts, group_file);
    profile_.merged_records = merged_file(parts, false);
    profile_.merged_matrix = merged_file(parts, true);
    const std::map<Rank, RankFolder> folders = latest_folders(parts);
    if (needs_ranks()) recognise_files_in(folders);
    for (const auto& [rank, folder] : folders) take_rank(rank, folder);
    take_step_files(parts, folders);
    if (!holds_records_) throw no_records_error(parts, folders);
  }

 private:
  void warn_of_unknown_rank(const sdk::Entry& entry) {
    warnings_.warn({.file = entry,
                    .cause = "no profiler_info_<rank>.json says whose profile it is",
                    .detail = "it is taken as rank 0"});
  }

  void warn_of_missing(const sdk::Entry& folder, std::string_view name) {
    const std::string path = fmt::format("{}/{}", rank_output_folder, name);
    warnings_.warn({folder, {}, "a rank's file is missing", path, true});
  }

  bool needs_ranks() const { return !profile_.merged_records || !profile_.merged_matrix; }

  // Work in parallel, as this is the first read of thousands of files, often on a network disk.
  void recognise_files_in(const std::map<Rank, RankFolder>& folders) {
    Entries files;
    for (const auto& [rank, folder] : folders) {
      for (const std::string_view name : {rank_records_file, rank_matrix_file}) {
        if (const auto entry = file_named(folder.outputs, name)) files.push_back(*entry);
      }
    }
    for (const sdk::Entry& file : files) rank_files_[file.handle()] = {};
    warnings_.parallel_for(files.size(), [&](std::size_t i, sdk::Sink&) {
      rank_files_.at(files[i].handle()) = recognise(files[i]);
    });
  }

  std::optional<CommunicationFile> checked(const CommunicationFile& file,
                                           const DetectedLayout& recognised) {
    if (recognised.layout == file.layout) {
      holds_records_ = true;
      return file;
    }
    const sdk::Error problem = recognised.problem.value_or(
        file.entry.error("it holds another kind of HCCL data than its name says"));
    if (!first_problem_) first_problem_ = problem;
    // Keep a matrix with no links: its operators moved nothing, but show the rank's groups.
    if (recognised.has_no_records && file.layout.is_matrix && !file.layout.is_merged) return file;
    warnings_.warn(sdk::loss_of(file.entry, problem));
    return std::nullopt;
  }

  // Returns the first usable merged file of this kind, and warns of any further one.
  std::optional<CommunicationFile> merged_file(const Entries& parts, bool is_matrix) {
    const std::string_view name = is_matrix ? merged_matrix_file : merged_records_file;
    std::optional<CommunicationFile> found;
    for (const sdk::Entry& part : parts) {
      if (sdk::uncompressed_name(part.name()) != name) continue;
      if (found) {
        const std::string detail = fmt::format("{} is read", found->entry.path());
        warnings_.warn({part, {}, "skipped a second merged file", detail});
      } else {
        found = checked({part, {.is_merged = true, .is_matrix = is_matrix}}, recognise(part));
      }
    }
    return found;
  }

  std::map<Rank, RankFolder> latest_folders(const Entries& parts) {
    std::vector<RankFolder> folders;
    for (const sdk::Entry& part : parts) {
      if (part.is_folder()) folders.emplace_back(part);
    }
    std::ranges::stable_sort(folders, std::greater(), &RankFolder::timestamp);
    const bool any_rank =
        std::ranges::any_of(folders, [](const auto& each) { return each.rank.has_value(); });
    std::map<Rank, RankFolder> latest;
    for (const RankFolder& each : folders) {
      std::string skipped = "no profiler_info_<rank>.json says whose it is";
      if (each.rank || !any_rank) {
        const auto [kept, added] = latest.try_emplace(each.rank.value_or(0), each);
        if (added) continue;
        skipped = fmt::format("rank {} is read from {}", kept->first, kept->second.folder.path());
      }
      if (!needs_ranks()) continue;
      warnings_.warn({each.folder, {}, "skipped a rank's folder", skipped, !each.rank});
    }
    return latest;
  }

  void take_rank(Rank rank, const RankFolder& folder) {
    if (const auto file = file_named(folder.listing, "profiler_metadata.json")) {
      profile_.metadata.push_back(*file);
    }
    if (!needs_ranks()) return;
    if (!folder.rank) warn_of_unknown_rank(folder.folder);
    for (const bool is_matrix : {false, true}) {
      const std::string_view name = is_matrix ? rank_matrix_file : rank_records_file;
      if (const auto entry = file_named(folder.outputs, name)) {
        const auto file = checked({*entry, {.is_merged = false, .is_matrix = is_matrix}, rank},
                                  rank_files_.at(entry->handle()));
        if (file) profile_.rank_files.push_back(*file);
      } else if (!(is_matrix ? profile_.merged_matrix : profile_.merged_records)) {
        warn_of_missing(folder.folder, name);
      }
    }
  }

  void take_step_files(const Entries& parts, const std::map<Rank, RankFolder>& folders) {
    if (const auto merged = file_named(parts, merged_steps_file)) {
      profile_.step_files.push_back({*merged});
      return;
    }
    Entries lacking;
    for (const auto& [rank, folder] : folders) {
      const auto own = file_named(folder.outputs, rank_steps_file);
      own ? profile_.step_files.push_back({*own, rank}) : lacking.push_back(folder.folder);
    }
    if (profile_.step_files.empty()) return;
    // Warn, because the diagnosis would compare the other ranks without these.
    for (const sdk::Entry& folder : lacking) warn_of_missing(folder, rank_steps_file);
  }

  sdk::Error no_records_error(const Entries& parts,
                              const std::map<Rank, RankFolder>& folders) const {
    if (first_problem_) return *first_problem_;
    bool has_databases = std::ranges::any_of(parts, is_database);
    bool has_outputs = false;
    for (const auto& [rank, folder] : folders) {
      has_databases = has_databases || std::ranges::any_of(folder.outputs, is_database);
      has_outputs = has_outputs || folder.has_output_folder;
    }
    if (has_databases) {
      return profile_.input.error(
          fmt::format("it holds .db files but no communication files; {}", text_export_advice));
    }
    if (!folders.empty() && !has_outputs) {
      return profile_.input.error(fmt::format(
          "it holds no communication files, as no rank has the folder {}, which the profiler "
          "writes when it parses its raw data",
          rank_output_folder));
    }
    if (!folders.empty()) {
      return profile_.input.error(
          "it holds no communication files; a Level0 profile has none, so profile at Level1 or "
          "Level2");
    }
    return profile_.input.error(
        "it holds no HCCL communication files: no cluster_communication.json, and no rank's "
        "*_ascend_pt folder");
  }

  Profile& profile_;
  sdk::Sink& warnings_;
  std::map<const analyzer_entry*, DetectedLayout> rank_files_;
  bool holds_records_ = false;
  std::optional<sdk::Error> first_problem_;
};

}  // namespace

Profile::Profile(const sdk::Unit& unit, sdk::Sink& warnings) : input(unit.front()) {
  FileFinder finder(*this, warnings);
  input.is_folder() ? finder.take_parts({unit.begin() + 1, unit.end()})
                    : finder.take_lone_file(input);
}

bool Profile::has_records() const {
  return merged_records || !std::ranges::all_of(rank_files, is_matrix_file);
}

bool Profile::has_matrix() const {
  return merged_matrix || std::ranges::any_of(rank_files, is_matrix_file);
}

}  // namespace hccl
