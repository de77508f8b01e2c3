// The plugin's `probe` and `locate`. They find the parts of profiles (rank folders and merged
// files) under each INPUT, and group them into units of work.
#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

constexpr std::string_view rank_output_folder = "ASCEND_PROFILER_OUTPUT";
constexpr std::string_view rank_records_file = "communication.json";
constexpr std::string_view rank_matrix_file = "communication_matrix.json";
constexpr std::string_view rank_steps_file = "step_trace_time.csv";
constexpr std::string_view merged_folder = "cluster_analysis_output";
constexpr std::string_view merged_records_file = "cluster_communication.json";
constexpr std::string_view merged_matrix_file = "cluster_communication_matrix.json";
constexpr std::string_view merged_steps_file = "cluster_step_trace_time.csv";
constexpr std::string_view group_file = "communication_group.json";

// Returns the folder that msprof-analyze was run on, or to which its files were copied.
sdk::Entry owner_of(const sdk::Entry& merged_file);

int probe(const sdk::Entry& entry);

// A unit is either one file that is read alone, or the folder that names the run, followed by the
// rank folders and the files of msprof-analyze's output.
std::vector<sdk::Unit> select_profiles(const sdk::Call& call,
                                       const std::vector<sdk::Claim>& claims);

}  // namespace hccl
