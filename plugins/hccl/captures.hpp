// Sorts the ranks' folders and merged outputs under one INPUT into runs. A run is one capture of
// one job. No file names the job, so jobs are told apart by their ranks, their folders and when
// they began.
#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// `parts` are ranks' folders and the files of merged outputs. Each unit is the folder around a run,
// followed by that run's parts.
std::vector<sdk::Unit> runs_among(const std::vector<sdk::Entry>& parts);

}  // namespace hccl
