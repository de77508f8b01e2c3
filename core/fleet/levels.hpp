// Divides a job's history into stretches of runs that took about as long as each other.
#pragma once

#include <span>
#include <vector>

namespace analyzer::fleet {

constexpr std::size_t least_runs_before = 3;
constexpr std::size_t least_runs_since = 2;

// The logarithms of wall times, as those differ by factors. Oldest first.
using Series = std::span<const double>;

// The median. Of an even number it lies between the middle two, so that it leans neither way.
double middle_of(Series values);

// In order. Each stands out from the one before it by more than their scatter explains.
// Only the last may have fewer than least_runs_before.
std::vector<Series> levels_of(Series logs);

}  // namespace analyzer::fleet
