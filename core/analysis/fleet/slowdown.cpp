#include "slowdown.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "../statistics.hpp"

namespace analyzer::fleet {
namespace {

// Times differ by factors, so all of this works on their logarithms.
using Series = std::span<const double>;

// Standard errors by which a step must stand out. It is the best of many places, and few runs tell
// little of their scatter, so it takes more than a single test would.
constexpr double least_standing_out = 5;
constexpr double more_for_few_runs = 12;

// Of an even number, between the middle two, so that it leans neither way.
double middle_of(Series values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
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
  const double mean = std::accumulate(smooth.begin(), smooth.end(), 0.0) / all;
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
  return best;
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

bool stands_out(Series before, Series since) {
  const auto count = [](Series side) { return static_cast<double>(side.size()); };
  const double error = scatter_of(before, since) * std::sqrt(1 / count(before) + 1 / count(since));
  const double needed = least_standing_out + more_for_few_runs / (count(before) + count(since));
  return std::abs(middle_of(since) - middle_of(before)) > needed * error;
}

// Two of the last three runs are nearer to the new level than to the old.
bool still_lasts(Series logs, double halfway) { return middle_of(logs.last(3)) > halfway; }

double median_ns(Series wall_ns) {
  std::vector<double> values(wall_ns.begin(), wall_ns.end());
  return median_of(values);
}

}  // namespace

std::optional<Slowdown> find_slowdown(std::span<const double> wall_ns, double least_change) {
  std::vector<double> all;
  for (const double each : wall_ns) all.push_back(std::log(each));
  // What came before a step that is no lasting slowdown says nothing of the runs after it.
  for (std::size_t first = 0; all.size() - first >= least_runs_before + least_runs_since;) {
    const Series logs = Series(all).subspan(first);
    const std::size_t split = best_split(logs);
    const Series before = logs.first(split), since = logs.subspan(split);
    const Slowdown step{first, first + split, median_ns(wall_ns.subspan(first, split)),
                        median_ns(wall_ns.subspan(first + split))};
    if (stands_out(before, since) && step.since_ns >= step.before_ns * (1 + least_change) &&
        still_lasts(logs, (middle_of(before) + middle_of(since)) / 2)) {
      return step;
    }
    if (!stands_out(before, since)) break;
    first += split;
  }
  return std::nullopt;
}

}  // namespace analyzer::fleet
