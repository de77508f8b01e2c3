#include "slowdown.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "../statistics.hpp"

namespace analyzer::fleet {
namespace {

// Times differ by factors, so all of this works on their logarithms.
using Series = std::span<const double>;

// Standard errors by which a step must stand out. It is the best of many places, so it takes more
// than a single test would.
constexpr double least_standing_out = 4;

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

bool stands_out(Series before, Series since) {
  const auto count = [](Series side) { return static_cast<double>(side.size()); };
  const double deviation = std::min(scatter_of(before, since), jitter_of(before, since));
  const double error = deviation * std::sqrt(1 / count(before) + 1 / count(since));
  return std::abs(middle_of(since) - middle_of(before)) > least_standing_out * error &&
         ranks_differ(before, since);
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
    if (!stands_out(before, since)) break;
    const Slowdown step{first, first + split, median_ns(wall_ns.subspan(first, split)),
                        median_ns(wall_ns.subspan(first + split))};
    if (step.since_ns >= step.before_ns * (1 + least_change) &&
        still_lasts(logs, (middle_of(before) + middle_of(since)) / 2)) {
      return step;
    }
    first += split;
  }
  return std::nullopt;
}

}  // namespace analyzer::fleet
