#pragma once

#include "fleet/jobs.hpp"

namespace analyzer::fleet {

// A job must be this much slower, unless the user names less.
constexpr double default_least_slowdown = 0.1;

struct Trends {
  Table report;      // the greatest change comes first
  Table wall_times;  // of each run of those jobs, oldest first
  std::int64_t recurring_jobs = 0;
};

Trends trends_of(const std::vector<Job>& jobs, double least_change);

}  // namespace analyzer::fleet
