// Which runs are of one job.
#pragma once

#include "fleet/summary.hpp"
#include "reports/timeline.hpp"

namespace analyzer::fleet {

struct FleetRun {
  std::string label;  // the column `run`
  std::string plugin;
  RunSummary summary;
};

struct Job {
  std::string name;
  std::string plugin;
  std::vector<const FleetRun*> runs;  // oldest first
};

// The name with '#' for what differs from run to run: dates and ids, and in a path every number.
std::string job_name(std::string name, bool is_of_path);

// Runs of one plugin and one job name. Those that are named by their paths must also have most of
// their costly groups in common, as many a workflow is kept under the same name. `runs` are in
// order of their paths, which stands in where some start is unknown.
std::vector<Job> jobs_of(const std::vector<FleetRun>& runs);

inline double hours_of(OptionalInt128 ns) { return to_double(ns) / ns_per_hour; }

}  // namespace analyzer::fleet
