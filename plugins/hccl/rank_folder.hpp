// Names the files that the profiler and msprof-analyze write, and finds them in the folder of one
// rank: <host>_<pid>_<timestamp>_ascend_pt, or msprof's PROF_*.
#pragma once

#include <array>

#include "hccl/records.hpp"

namespace hccl {

constexpr std::string_view rank_output_folder = "ASCEND_PROFILER_OUTPUT";
constexpr std::string_view rank_records_file = "communication.json";
constexpr std::string_view rank_matrix_file = "communication_matrix.json";
constexpr std::string_view rank_steps_file = "step_trace_time.csv";
// PyTorch's profiler writes the first. MindSpore's profiler and msprof write the second.
constexpr std::array<std::string_view, 2> rank_databases{"analysis.db",
                                                         "communication_analyzer.db"};
constexpr std::string_view merged_folder = "cluster_analysis_output";
constexpr std::string_view merged_records_file = "cluster_communication.json";
constexpr std::string_view merged_matrix_file = "cluster_communication_matrix.json";
constexpr std::string_view merged_steps_file = "cluster_step_trace_time.csv";
constexpr std::string_view merged_database = "cluster_analysis.db";
constexpr std::string_view group_file = "communication_group.json";

using Entries = std::vector<sdk::Entry>;

// These ignore a compression suffix that the user may have added to the file's name.
bool is_file_named(const sdk::Entry& entry, std::string_view name);
std::optional<sdk::Entry> file_named(const Entries& entries, std::string_view name);
bool is_rank_database(const sdk::Entry& entry);
// The timeline is ascend_pytorch_profiler_<rank>.db, or the same with mindspore.
bool is_timeline_file(const sdk::Entry& entry);

// `part` is a rank's folder or the output folder inside it. Returns the rank's folder.
sdk::Entry rank_folder_of(const sdk::Entry& part);

struct RankFolder {
  // `part` is a rank's folder or the output folder inside it.
  explicit RankFolder(const sdk::Entry& part);

  sdk::Entry folder;
  Entries listing;
  bool is_msprof;
  bool has_output_folder;
  // The output folder's entries or, if it is absent, `listing`: users copy the files up a level.
  Entries outputs;
  std::optional<Rank> rank;
  bool is_rank_guessed = false;  // msprof recorded no rank, so `rank` is the device's number
  sdk::Figure timestamp;         // from the folder's name
};

}  // namespace hccl
