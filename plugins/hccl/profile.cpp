#include "hccl/profile.hpp"

#include <map>

#include <fmt/format.h>

#include "hccl/msprof_folder.hpp"
#include "hccl/sources.hpp"

namespace hccl {
namespace {

bool is_matrix_file(const CommunicationFile& file) { return file.layout.is_matrix; }

class FileFinder {
 public:
  FileFinder(Profile& profile, sdk::Sink& warnings) : profile_(profile), warnings_(warnings) {}

  void take_lone_file(const sdk::Entry& file) {
    const std::string head = head_of(file);
    if (begins_like_database(head)) return take_lone_database(file);
    if (const StepHeader header = step_header_in(head); header != StepHeader::none) {
      const auto rank = rank_of_lone(file, header == StepHeader::merged);
      if (const auto problem = lack_of_step_rows({file, rank})) throw sdk::Error(*problem);
      return take(Content::steps, {file}, rank);
    }
    const DetectedLayout recognised = recognise(file);
    // A database whose signature is damaged should not be called invalid JSON.
    if (!recognised.layout && sdk::uncompressed_name(file.name()).ends_with(".db")) {
      return take_lone_database(file);
    }
    if (!recognised.layout) throw sdk::Error(*recognised.problem);
    take(recognised.layout->is_matrix ? Content::matrix : Content::records, {file},
         rank_of_lone(file, recognised.layout->is_merged));
  }

  void take_parts(const Entries& parts) {
    take_merged(parts);
    for (const Content content : all_contents) {
      if (!has_merged(content)) from_ranks_.push_back(content);
    }
    const std::map<Rank, RankFolder> folders = latest_folders(parts);
    take_ranks(folders);
    if (!holds_communication_ && profile_.step_files.empty()) throw no_records_error(folders);
    profile_.is_level0 = !holds_communication_ && !has_damaged_communication_;
  }

 private:
  // `rank` is nullopt for merged data.
  void take(Content content, const Sources::Choice& choice, std::optional<Rank> rank) {
    if (content == Content::steps) {
      return profile_.step_files.push_back({choice.file, rank, choice.is_database});
    }
    holds_communication_ = holds_communication_ || choice.has_rows;
    const Layout layout{.is_merged = !rank, .is_matrix = content == Content::matrix};
    const CommunicationFile file{choice.file, layout, rank.value_or(0), choice.is_database};
    if (rank) return profile_.rank_files.push_back(file);
    (layout.is_matrix ? profile_.merged_matrix : profile_.merged_records) = file;
  }

  void take_lone_database(const sdk::Entry& file) {
    profile_.is_lone_database = true;
    const DatabaseSurvey survey = survey_database(file);
    warn_of_pending_log(file);
    if (survey.problem) note_problem(file, *survey.problem);
    for (const Content content : all_contents) {
      if (survey[content].problem) note_problem(file, *survey[content].problem);
    }
    if (std::ranges::none_of(survey.parts, &DatabaseSurvey::Part::has_rows)) {
      throw first_problem_.value_or(file.error("its HCCL tables have no rows"));
    }
    const auto rank = rank_of_lone(file, survey.is_merged);
    for (const Content content : all_contents) {
      if (survey[content].has_rows) take(content, {.file = file, .is_database = true}, rank);
    }
    profile_.is_level0 = !holds_communication_ && !first_problem_;
  }

  std::optional<Rank> rank_of_lone(const sdk::Entry& file, bool is_merged) {
    if (is_merged) return std::nullopt;
    auto folder = file.parent();
    for (int level = 0; folder && level < 2; ++level, folder = folder->parent()) {
      const RankFolder candidate(*folder);
      if (!candidate.rank) continue;
      warn_if_rank_is_unsure(candidate);
      return candidate.rank;
    }
    warn_of_unknown_rank(file);
    return 0;
  }

  void warn_of_unknown_rank(const sdk::Entry& entry) {
    warnings_.warn({.file = entry,
                    .cause = "no profiler_info_<rank>.json says whose profile it is",
                    .detail = "it is taken as rank 0"});
  }

  void warn_if_rank_is_unsure(const RankFolder& folder) {
    if (!folder.rank) warn_of_unknown_rank(folder.folder);
    if (!folder.is_rank_guessed) return;
    const std::string detail = fmt::format("it is taken as rank {}, like its device", *folder.rank);
    warnings_.warn({folder.folder, {}, "no info.json has a rank_id", detail});
  }

  void note_problem(const sdk::Entry& file, const sdk::Error& problem) {
    if (!first_problem_) first_problem_ = problem;
    warnings_.warn(sdk::loss_of(file, problem));
  }

  void warn_of_pending_log(const sdk::Entry& database) {
    const auto folder = database.parent();
    const auto log = folder ? folder->find(fmt::format("{}-wal", database.name())) : std::nullopt;
    if (!log || log->stored_bytes() == 0) return;
    note_problem(*log, log->error("the rows in a write-ahead log are not read; move them into the "
                                  "database with `sqlite3 DATABASE 'PRAGMA wal_checkpoint'`"));
  }

  void take_sources(const Sources& sources, std::optional<Rank> rank) {
    for (const sdk::Entry& database : sources.databases()) warn_of_pending_log(database);
    for (const auto& [file, error] : sources.problems()) note_problem(file, error);
    for (const Content content : all_contents) {
      if (const auto& choice = sources.choice(content)) take(content, *choice, rank);
      if (content != Content::steps && sources.is_damaged(content)) {
        has_damaged_communication_ = true;
      }
    }
  }

  bool has_merged(Content content) const {
    if (content == Content::steps) return !profile_.step_files.empty();
    return (content == Content::matrix ? profile_.merged_matrix : profile_.merged_records)
        .has_value();
  }

  bool needs_ranks() const { return !profile_.merged_records || !profile_.merged_matrix; }

  void take_merged(const Entries& parts) {
    if (const auto groups = file_named(parts, group_file)) profile_.group_files.push_back(*groups);
    Sources sources(parts, std::nullopt);
    for (const Content content : all_contents) sources.examine(content);
    take_sources(sources, std::nullopt);
    const auto &records = profile_.merged_records, &matrix = profile_.merged_matrix;
    if (records) warn_of_later_copies(records->entry, parts);
    if (matrix && (!records || records->entry.handle() != matrix->entry.handle())) {
      warn_of_later_copies(matrix->entry, parts);
    }
  }

  void warn_of_later_copies(const sdk::Entry& chosen, const Entries& parts) {
    const std::string detail = fmt::format("{} is read", chosen.path());
    bool is_later = false;
    for (const sdk::Entry& part : parts) {
      if (is_later && is_file_named(part, sdk::uncompressed_name(chosen.name()))) {
        warnings_.warn({part, {}, "skipped a second merged file", detail});
      }
      is_later = is_later || part.handle() == chosen.handle();
    }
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

  void take_ranks(const std::map<Rank, RankFolder>& folders) {
    std::vector<Sources> sources;
    for (const auto& [rank, folder] : folders) sources.emplace_back(folder.outputs, rank);
    // Work in parallel, as this is the first read of thousands of files, often on a network disk.
    warnings_.parallel_for(sources.size(), [&](std::size_t i, sdk::Sink&) {
      // Both records and matrix add to the rank sets, even if merged data replaces one of them.
      for (const Content content : all_contents) {
        const bool is_needed = content == Content::steps ? !has_merged(content) : needs_ranks();
        if (is_needed) sources[i].examine(content);
      }
    });
    for (auto own = sources.begin(); const auto& [rank, folder] : folders) {
      take_metadata(folder);
      if (needs_ranks()) warn_if_rank_is_unsure(folder);
      take_sources(*own++, rank);
    }
    for (auto own = sources.begin(); const auto& [rank, folder] : folders) {
      warn_of_missing_files(folder, *own++);
    }
  }

  void take_metadata(const RankFolder& folder) {
    const auto timeline = std::ranges::find_if(folder.outputs, is_timeline_file);
    if (const auto file = file_named(folder.listing, "profiler_metadata.json")) {
      profile_.metadata.push_back(*file);
    } else if (timeline != folder.outputs.end()) {
      profile_.metadata.push_back(*timeline);
    }
  }

  // Content that no rank has is not missing: the profiler's level or the tool does not write it.
  void warn_of_missing_files(const RankFolder& folder, const Sources& sources) {
    for (const Content content : from_ranks_) {
      if (sources.choice(content) || sources.is_damaged(content)) continue;
      if (content == Content::steps ? profile_.step_files.empty() : !holds_communication_) continue;
      if (folder.is_msprof && folder.outputs.empty()) {
        if (content == Content::steps) continue;
        return warnings_.warn(
            {folder.folder, {}, "it was not exported and analysed", msprof_export_advice, true});
      }
      if (sources.databases().empty()) {
        const std::string path =
            fmt::format("{}/{}", rank_output_folder, text_file_for(content, false));
        warnings_.warn({folder.folder, {}, "a rank's file is missing", path, true});
      } else {
        warnings_.warn({sources.databases().front(),
                        {},
                        "a rank's table is missing or empty",
                        rank_table_for(content),
                        true});
      }
    }
  }

  sdk::Error no_records_error(const std::map<Rank, RankFolder>& folders) const {
    if (first_problem_) return *first_problem_;
    if (folders.empty()) {
      return profile_.input.error(
          "it holds no HCCL communication files: no cluster_communication.json, no "
          "cluster_analysis.db with rows, and no rank's *_ascend_pt folder");
    }
    bool has_outputs = false;
    for (const auto& [rank, folder] : folders)
      has_outputs = has_outputs || folder.has_output_folder;
    if (folders.begin()->second.is_msprof) {
      return profile_.input.error(fmt::format(
          "it holds msprof's data, but no analyze/communication_analyzer.db with rows; {}",
          msprof_export_advice));
    }
    if (!has_outputs) {
      return profile_.input.error(fmt::format(
          "it holds no communication files, as no rank has the folder {}; export the raw data with "
          "torch_npu.profiler.profiler.analyse(DIR) or mindspore.profiler.profiler.analyse(DIR)",
          rank_output_folder));
    }
    return profile_.input.error(
        "it holds no communication files; a Level0 profile has none, so profile at Level1 or "
        "Level2");
  }

  Profile& profile_;
  sdk::Sink& warnings_;
  std::vector<Content> from_ranks_;  // what no merged file holds
  bool holds_communication_ = false;
  bool has_damaged_communication_ = false;
  std::optional<sdk::Error> first_problem_;
};

}  // namespace

Profile::Profile(const sdk::Unit& unit, sdk::Sink& warnings) : input(unit.front()) {
  FileFinder finder(*this, warnings);
  input.is_folder() ? finder.take_parts({unit.begin() + 1, unit.end()})
                    : finder.take_lone_file(input);
  if (merged_records && merged_records->is_database) {
    group_files.push_back(merged_records->entry);
    metadata.push_back(merged_records->entry);
  }
}

bool Profile::has_records() const {
  return merged_records || !std::ranges::all_of(rank_files, is_matrix_file);
}

bool Profile::has_matrix() const {
  return merged_matrix || std::ranges::any_of(rank_files, is_matrix_file);
}

}  // namespace hccl
