// Groups the rank folders and merged outputs under one INPUT into runs. A run is one capture
// (profiling session) of one job. No file names the job, so jobs are told apart by their ranks,
// their folders and their start times.
#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// `parts` are rank folders and the files of merged outputs. Each returned unit is the folder that
// contains a run, followed by that run's parts.
std::vector<sdk::Unit> runs_among(const std::vector<sdk::Entry>& parts);

}  // namespace hccl
