#pragma once

#include "fleet/jobs.hpp"
#include "model/fleet_report.hpp"

namespace analyzer::fleet {

// A job must be this much slower, unless the user names less.
constexpr double default_least_slowdown = 0.1;

struct Trends {
  TableBuilder table;  // the greatest change first
  std::vector<WallTimes> wall_times;
  std::int64_t recurring_jobs = 0;
};

Trends trends_of(const std::vector<Job>& jobs, double least_change);

}  // namespace analyzer::fleet
