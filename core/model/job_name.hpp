// Works out the name of a job, which is a program that runs again and again, from one of its runs.
#pragma once

#include <string>

#include "model/run_info.hpp"

namespace analyzer {

// Returns whether the input records no name, so that the run is named after its file or folder.
bool is_named_by_path(const RunInfo& info);

// Replaces what differs from run to run with '#': dates and ids, and in a path every number.
std::string job_name(std::string name, bool is_path);

}  // namespace analyzer
