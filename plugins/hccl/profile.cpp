#include "profile.hpp"

#include <map>

#include <fmt/format.h>

#include "selection.hpp"

namespace hccl {
namespace {

using Entries = std::vector<sdk::Entry>;

bool is_matrix_file(const CommunicationFile& file) { return file.layout.is_matrix; }

// The user may have compressed it.
std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name) {
  for (const sdk::Entry& entry : entries) {
    if (!entry.is_folder() && sdk::uncompressed_name(entry.name()) == name) return entry;
  }
  return std::nullopt;
}

// From the name profiler_info_<rank>.json.
std::optional<Rank> rank_of(const Entries& listing) {
  constexpr std::string_view prefix = "profiler_info_";
  for (const sdk::Entry& entry : listing) {
    const std::string_view name = sdk::uncompressed_name(entry.name());
    if (!name.starts_with(prefix) || !name.ends_with(".json")) continue;
    const auto rank = sdk::whole_number(name.substr(0, name.rfind('.')).substr(prefix.size()));
    if (rank >= 0) return rank;
  }
  return std::nullopt;
}

// <host>_<pid>_<timestamp>_ascend_pt
struct RankFolder {
  explicit RankFolder(const sdk::Entry& part)
      : folder(part.name() == rank_output_folder ? part.parent().value_or(part) : part),
        listing(folder.list()),
        rank(rank_of(listing)) {
    const auto output = part.name() == rank_output_folder ? part : part.find(rank_output_folder);
    if (output && output->is_folder()) outputs = output->list();
    const auto fields = sdk::split(folder.name(), '_');
    if (fields.size() >= 3) timestamp = sdk::whole_number(fields[fields.size() - 3]);
  }

  sdk::Entry folder;
  Entries listing;
  Entries outputs;
  std::optional<Rank> rank;
  sdk::Figure timestamp;
};

class Finder {
 public:
  Finder(Profile& profile, sdk::Sink& warnings) : profile_(profile), warnings_(warnings) {}

  void take_lone_file(const sdk::Entry& file) {
    const Recognition recognised = recognise(file);
    if (!recognised.layout) throw sdk::Error(*recognised.problem);
    CommunicationFile found{file, *recognised.layout};
    if (found.layout.is_merged) {
      (found.layout.is_matrix ? profile_.merged_matrix : profile_.merged_records) = found;
      return;
    }
    const auto folder = file.parent();
    const auto above = folder ? folder->parent() : std::nullopt;
    const auto rank = above ? rank_of(above->list()) : std::nullopt;
    if (!rank) warn_of_unknown_rank(file);
    found.rank = rank.value_or(0);
    profile_.rank_files.push_back(found);
  }

  void take_parts(const Entries& parts) {
    note_databases(parts);
    profile_.groups = file_named(parts, group_file);
    if (const auto file = file_named(parts, merged_records_file)) {
      profile_.merged_records = checked({*file, {.is_merged = true, .is_matrix = false}});
    }
    if (const auto file = file_named(parts, merged_matrix_file)) {
      profile_.merged_matrix = checked({*file, {.is_merged = true, .is_matrix = true}});
    }
    needs_ranks_ = !profile_.merged_records || !profile_.merged_matrix;
    for (const auto& [rank, folder] : latest_folders(parts)) take_rank(rank, folder);
    if (!holds_records_) throw why_nothing();
  }

 private:
  void warn_of_unknown_rank(const sdk::Entry& entry) {
    warnings_.warn({.file = entry,
                    .cause = "no profiler_info_<rank>.json says whose profile it is",
                    .detail = "it is taken as rank 0"});
  }

  void note_databases(const Entries& entries) {
    const auto is_database = [](const sdk::Entry& each) { return each.name().ends_with(".db"); };
    has_databases_ = has_databases_ || std::ranges::any_of(entries, is_database);
  }

  std::optional<CommunicationFile> checked(const CommunicationFile& file) {
    const Recognition recognised = recognise(file.entry);
    if (recognised.layout == file.layout) {
      holds_records_ = true;
      return file;
    }
    const sdk::Error problem = recognised.problem.value_or(
        file.entry.error("it holds another kind of HCCL data than its name says"));
    if (!first_problem_) first_problem_ = problem;
    // Operators that moved nothing have no links, and still show which groups a rank is in.
    if (recognised.is_idle && file.layout.is_matrix && !file.layout.is_merged) return file;
    warnings_.warn(sdk::loss_of(file.entry, problem));
    return std::nullopt;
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
      if (!needs_ranks_) continue;
      warnings_.warn({each.folder, {}, "skipped a rank's folder", skipped, !each.rank});
    }
    return latest;
  }

  void take_rank(Rank rank, const RankFolder& folder) {
    has_ranks_ = true;
    note_databases(folder.outputs);
    if (const auto file = file_named(folder.listing, "profiler_metadata.json")) {
      profile_.metadata.push_back(*file);
    }
    if (!needs_ranks_) return;
    if (!folder.rank) warn_of_unknown_rank(folder.folder);
    for (const bool is_matrix : {false, true}) {
      const std::string_view name = is_matrix ? rank_matrix_file : rank_records_file;
      if (const auto entry = file_named(folder.outputs, name)) {
        const auto file = checked({*entry, {.is_merged = false, .is_matrix = is_matrix}, rank});
        if (file) profile_.rank_files.push_back(*file);
      } else if (!(is_matrix ? profile_.merged_matrix : profile_.merged_records)) {
        warnings_.warn({folder.folder,
                        {},
                        "a rank's file is missing",
                        fmt::format("{}/{}", rank_output_folder, name),
                        true});
      }
    }
  }

  sdk::Error why_nothing() const {
    if (first_problem_) return *first_problem_;
    if (has_databases_) {
      return profile_.input.error(
          "it holds .db files but no communication files; profile at Level1 or Level2 with text "
          "export (export_type=ExportType.Text)");
    }
    if (has_ranks_) {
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
  bool needs_ranks_ = true;
  bool holds_records_ = false;
  bool has_ranks_ = false;
  bool has_databases_ = false;
  std::optional<sdk::Error> first_problem_;
};

}  // namespace

Profile::Profile(const sdk::Unit& unit, sdk::Sink& warnings) : input(unit.front()) {
  Finder finder(*this, warnings);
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
