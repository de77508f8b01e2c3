// Removes the times that cannot be true from a run, before any report reads it. Logs get such times
// from a clock that was set back, a field that was left at 0, or a figure in the wrong unit.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace analyzer {

// All the impossible times that have one cause.
struct RemovedTimes {
  std::string description;  // such as "10 tasks with an end before its start"
  bool loses_task_time = false;
};

// Sets each impossible time to null, and returns what was removed.
std::vector<RemovedTimes> remove_impossible_times(Run& run);

}  // namespace analyzer
