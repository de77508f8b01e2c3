// Finds the run since which a job has been slower.
#pragma once

#include <optional>

#include "fleet/levels.hpp"

namespace analyzer::fleet {

struct Slowdown {
  std::size_t first = 0;       // of the runs that it is held against
  std::size_t first_slow = 0;  // all from here on count as slow
  double before_ns = 0;        // the median of those
  double after_ns = 0;         // and of the latest level
};

// The wall times are positive, and oldest first. None unless the latest level is at least
// `least_change` (0.1 for 10%) above an earlier one.
std::optional<Slowdown> find_slowdown(std::span<const double> wall_ns, double least_change);

}  // namespace analyzer::fleet
