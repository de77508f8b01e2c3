// Finds the run since which a job has been slower.
#pragma once

#include <optional>
#include <span>

namespace analyzer::fleet {

constexpr std::size_t least_runs_before = 3;
constexpr std::size_t least_runs_since = 2;

struct Slowdown {
  std::size_t first = 0;               // of the runs that it is held against
  std::size_t first_slow = 0;          // all from here on count as slow
  double before_ns = 0, since_ns = 0;  // medians
};

// The wall times are positive, and oldest first. None unless the step stands out of their scatter,
// is at least `least_change` (0.1 for 10%) and still lasts.
std::optional<Slowdown> find_slowdown(std::span<const double> wall_ns, double least_change);

}  // namespace analyzer::fleet
