// Finds the run since which a job has been slower.
#pragma once

#include <optional>
#include <span>

namespace analyzer::fleet {

// A slowdown needs this many runs before it and since it.
constexpr std::size_t min_runs_before = 3;
constexpr std::size_t min_runs_since = 2;

struct Slowdown {
  std::size_t first = 0;       // the index of the first baseline run
  std::size_t first_slow = 0;  // the index of the first slow run
  double before_ns = 0;        // the median of the baseline runs
  double after_ns = 0;         // the median of the latest level
};

// Returns nullopt unless the latest runs are at least `min_change` (0.1 for 10%) slower than
// earlier ones. The wall times must be positive, and oldest first.
std::optional<Slowdown> find_slowdown(std::span<const double> wall_ns, double min_change);

}  // namespace analyzer::fleet
