// Groups a fleet's runs into jobs. A job is a program that runs again and again.
#pragma once

#include "base/human_units.hpp"
#include "fleet/summary.hpp"
#include "model/report_schemas.hpp"
#include "reports/statistics.hpp"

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

// Groups the runs by plugin and job name. Runs that are named by their paths must also share most
// of their costly groups, since different workflows often use the same file name. `runs` must be
// sorted by path, and a job keeps that order if any of its start times is unknown.
std::vector<Job> jobs_of(const std::vector<FleetRun>& runs);

inline double hours_of(OptionalInt128 ns) { return to_double(ns) / ns_per_hour; }

}  // namespace analyzer::fleet
