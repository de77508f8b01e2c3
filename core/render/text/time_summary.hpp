// Sums up the report `wall_time` by cause, in the words of the run's own system. The screen and the
// page both show this summary.
#pragma once

#include "model/result.hpp"

namespace analyzer {

struct TimeSpent {
  std::string cause;  // as the report names it, such as "coordinator"
  std::string what;   // such as "driver working alone"
  double duration_ns = 0;
  double share = 0;
  Strings details;          // its groups or phases, longest first, such as "stage 3 (12.0 s)"
  std::string main_name{};  // the first of those, without its time
  bool is_unknown = false;
};

// Returns the causes, longest first. It is empty if the run lacks the report.
std::vector<TimeSpent> summarise_wall_time(const RunResult& run);

}  // namespace analyzer
