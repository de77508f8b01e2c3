#include "fleet/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace analyzer::fleet {
namespace {

// Standard errors by which a step must stand out. It is the best of many places, so it takes more
// than a single test would.
constexpr double least_standing_out = 4;

double mean_of(Series values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The median of each three in a row removes a single odd run, and leaves a step where it is.
std::vector<double> without_spikes(Series logs) {
  std::vector<double> smooth;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    smooth.push_back(
        middle_of(logs.subspan(std::clamp<std::size_t>(i, 1, logs.size() - 2) - 1, 3)));
  }
  return smooth;
}

// Where two levels fit best, by least squares.
std::size_t best_split(Series logs) {
  const std::vector<double> smooth = without_spikes(logs);
  const auto all = static_cast<double>(smooth.size());
  const double mean = mean_of(smooth);
  std::size_t best = least_runs_before;
  double best_gain = 0, surplus = 0;
  for (std::size_t split = 1; split + least_runs_since <= smooth.size(); ++split) {
    surplus += smooth[split - 1] - mean;
    const auto before = static_cast<double>(split);
    const double gain = surplus * surplus / (before * (all - before));
    if (split < least_runs_before || gain <= best_gain) continue;
    best = split;
    best_gain = gain;
  }
  // Smoothing may have lifted a quick run that stands between slow ones.
  const double halfway = (middle_of(logs.first(best)) + middle_of(logs.subspan(best))) / 2;
  const bool is_lifted = logs[best] < halfway && smooth[best] > halfway;
  return is_lifted && best + least_runs_since < logs.size() ? best + 1 : best;
}

// As a standard deviation, from the mean distance to each side's level. The farthest tenth is left
// out, so that a few odd runs hide no step.
double scatter_of(Series before, Series since) {
  constexpr double of_normal_values = 0.657;
  std::vector<double> distances;
  for (const Series side : {before, since}) {
    const double level = middle_of(side);
    for (const double each : side) distances.push_back(std::abs(each - level));
  }
  std::ranges::sort(distances);
  distances.resize(distances.size() - (distances.size() + 2) / 10);
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(distances.size() - 2) / of_normal_values;
}

// The same from each run to the next, which a steady drift hardly adds to.
double jitter_of(Series before, Series since) {
  constexpr double of_normal_values = 1.128;
  double sum = 0;
  for (const Series side : {before, since}) {
    for (std::size_t i = 1; i < side.size(); ++i) sum += std::abs(side[i] - side[i - 1]);
  }
  return sum / static_cast<double>(before.size() + since.size() - 2) / of_normal_values;
}

// Where a job has two usual times, a median jumps from one to the other by chance. Ranks do not.
bool ranks_differ(Series before, Series since) {
  constexpr double most_pairs = 0.8;
  constexpr double least_errors = 3;
  std::vector<double> sorted(before.begin(), before.end());
  std::ranges::sort(sorted);
  double rising = 0;
  for (const double each : since) {
    const auto [low, high] = std::equal_range(sorted.begin(), sorted.end(), each);
    rising += static_cast<double>((low - sorted.begin()) + (high - sorted.begin())) / 2;
  }
  // Mann and Whitney's test, which few runs could never pass.
  const auto pairs = static_cast<double>(before.size() * since.size());
  const double error =
      std::sqrt(pairs * static_cast<double>(before.size() + since.size() + 1) / 12);
  return std::abs(rising - pairs / 2) >= std::min(least_errors * error, (most_pairs - 0.5) * pairs);
}

// The least difference between two sides that chance does not explain, if runs deviate so much.
double least_difference(Series before, Series since, double deviation) {
  const double error = deviation * std::sqrt(1 / static_cast<double>(before.size()) +
                                             1 / static_cast<double>(since.size()));
  return least_standing_out * error;
}

bool stands_out(Series before, Series since) {
  const double deviation = std::min(scatter_of(before, since), jitter_of(before, since));
  return std::abs(middle_of(since) - middle_of(before)) >
             least_difference(before, since, deviation) &&
         ranks_differ(before, since);
}

// Among several steps, or where the job went up and down again, no single split parts two levels.
// It is worth trying if it moves the mean by much more than the jitter does.
bool is_promising(Series before, Series since) {
  return std::abs(mean_of(since) - mean_of(before)) >
         least_difference(before, since, jitter_of(before, since));
}

// Appends its stretches, and joins each with those before it from which it does not stand out.
void divide(Series logs, int depth, std::vector<Series>& levels) {
  constexpr int deepest = 16;
  if (logs.size() >= least_runs_before + least_runs_since && depth < deepest) {
    const Series before = logs.first(best_split(logs)), since = logs.subspan(before.size());
    if (stands_out(before, since) || is_promising(before, since)) {
      divide(before, depth + 1, levels);
      return divide(since, depth + 1, levels);
    }
  }
  const auto is_apart = [&](Series last) {
    return last.size() >= least_runs_before && stands_out(last, logs);
  };
  for (; !levels.empty() && !is_apart(levels.back()); levels.pop_back()) {
    logs = Series(levels.back().data(), levels.back().size() + logs.size());
  }
  levels.push_back(logs);
}

}  // namespace

double middle_of(Series values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

std::vector<Series> levels_of(Series logs) {
  std::vector<Series> levels;
  divide(logs, 0, levels);
  return levels;
}

}  // namespace analyzer::fleet
