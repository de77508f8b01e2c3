// Builds the report `trends`, which lists the recurring jobs that became slower.
#pragma once

#include "fleet/jobs.hpp"

namespace analyzer::fleet {

// A job must be this much slower, unless --fail-on names a smaller share.
constexpr double default_min_slowdown = 0.1;

struct Trends {
  Table report;      // the greatest change comes first
  Table wall_times;  // the wall time of each run of those jobs, oldest first
  std::int64_t recurring_jobs = 0;
};

Trends trends_of(const std::vector<Job>& jobs, double min_change);

}  // namespace analyzer::fleet
