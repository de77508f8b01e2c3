#include "fleet/slowdown.hpp"

#include <cmath>

#include "reports/statistics.hpp"

namespace analyzer::fleet {
namespace {

// The nearest level that is enough below the last. From there it goes further down the stairs while
// the steps are of like height, so that a drift counts whole, and an old small step hides no new
// one.
std::optional<std::size_t> baseline_of(const std::vector<double>& heights, double least_step) {
  const double now = heights.back();
  std::size_t at = heights.size() - 1;
  while (at > 0 && now - heights[at] < least_step) --at;
  if (now - heights[at] < least_step) return std::nullopt;
  const double step = std::min(heights[at + 1], now) - heights[at];
  while (at > 0 && heights[at] - heights[at - 1] >= step / 2) --at;
  return at;
}

double median_ns(std::span<const double> wall_ns) {
  std::vector<double> values(wall_ns.begin(), wall_ns.end());
  return median_of(values);
}

}  // namespace

std::optional<Slowdown> find_slowdown(std::span<const double> wall_ns, double least_change) {
  if (wall_ns.size() < least_runs_before + least_runs_since) return std::nullopt;
  std::vector<double> logs, heights;
  for (const double each : wall_ns) logs.push_back(std::log(each));
  const std::vector<Series> levels = levels_of(logs);
  heights.reserve(levels.size());
  for (const Series level : levels) heights.push_back(middle_of(level));
  // A job that is exactly so much slower must not be lost to rounding, nor an equal one found.
  const double least_step = std::max(std::log1p(least_change) - 1e-9, 1e-9);
  const auto at = baseline_of(heights, least_step);
  if (!at) return std::nullopt;

  const Series baseline = levels[*at];
  const bool was_a_quiet_spell = *at > 0 && levels[*at - 1].size() > baseline.size() &&
                                 std::abs(heights[*at - 1] - heights.back()) < least_step;
  const bool still_lasts = middle_of(Series(logs).last(3)) > (heights[*at] + heights.back()) / 2;
  if (was_a_quiet_spell || !still_lasts) return std::nullopt;
  const auto first = static_cast<std::size_t>(baseline.data() - logs.data());
  return Slowdown{first, first + baseline.size(),
                  median_ns(wall_ns.subspan(first, baseline.size())),
                  median_ns(wall_ns.last(levels.back().size()))};
}

}  // namespace analyzer::fleet
