#include "fleet/trends.hpp"

#include <map>

#include "fleet/slowdown.hpp"

namespace analyzer::fleet {
namespace {

struct Trend {
  const Job* job;
  std::vector<const FleetRun*> runs;  // only those that can be compared
  std::vector<double> wall_ns;
  Slowdown step;

  double change() const { return step.after_ns / step.before_ns - 1; }
};

// Leaves out failed and incomplete runs, which only seem quick, and restarted runs, whose wall time
// includes the pause.
Trend comparable_runs(const Job& job) {
  Trend trend{&job};
  for (const FleetRun* run : job.runs) {
    const RunSummary& summary = run->summary;
    if (summary.outcome == Outcome::failed || !summary.complete || summary.restarted ||
        summary.wall_ns <= 0)
      continue;
    trend.runs.push_back(run);
    trend.wall_ns.push_back(static_cast<double>(*summary.wall_ns));
  }
  return trend;
}

// Returns the name whose mean figure per run grew most, if by more than `min_growth`.
// `figures_of(run, add)` must call `add(name, figure)` for each figure of the run.
template <class Figures>
Value grown_most(const Trend& trend, double min_growth, Figures figures_of) {
  const auto [first, first_slow, before_ns, after_ns] = trend.step;
  std::map<std::string_view, double> growth;
  for (std::size_t i = first; i < trend.runs.size(); ++i) {
    const double weight = i < first_slow ? -1 / static_cast<double>(first_slow - first)
                                         : 1 / static_cast<double>(trend.runs.size() - first_slow);
    figures_of(trend.runs[i]->summary,
               [&](std::string_view name, double figure) { growth[name] += figure * weight; });
  }
  const auto most =
      std::ranges::max_element(growth, {}, [](const auto& each) { return each.second; });
  return most != growth.end() && most->second > min_growth ? text_or_null(most->first) : Value();
}

// Task time that grew by much less than the wall time does not explain it.
Value grown_group(const Trend& trend) {
  const double min_ns = (trend.step.after_ns - trend.step.before_ns) / 10;
  return grown_most(trend, min_ns, [](const RunSummary& run, auto add) {
    for (const GroupTime& each : run.groups) add(each.key, static_cast<double>(each.total_ns));
  });
}

Value new_finding(const Trend& trend) {
  return grown_most(trend, 0.5, [](const RunSummary& run, auto add) {
    for (const Loss& each : run.losses) add(each.kind, 1);
  });
}

}  // namespace

Trends trends_of(const std::vector<Job>& jobs, double min_change) {
  Trends trends;
  TableBuilder report = start_report("trends");
  TableBuilder wall_times({{"plugin"},
                           {"job"},
                           count_column("runs_of_job"),
                           {"run"},
                           time_column("start_ns"),
                           {"wall_ns", Type::real},
                           {"is_slow", Type::boolean}},
                          "wall_times");
  std::vector<Trend> found;
  for (const Job& job : jobs) {
    Trend trend = comparable_runs(job);
    if (trend.runs.size() >= min_runs_before + min_runs_since) ++trends.recurring_jobs;
    if (const auto step = find_slowdown(trend.wall_ns, min_change)) {
      trend.step = *step;
      found.push_back(std::move(trend));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Trend::change);
  for (const Trend& trend : found) {
    const auto [first, first_slow, before_ns, after_ns] = trend.step;
    const FleetRun& since = *trend.runs[first_slow];
    report.add({trend.job->name, trend.job->plugin, trend.change(), round_to_int64(before_ns),
                round_to_int64(after_ns), since.label, or_null(since.summary.start_ns),
                static_cast<std::int64_t>(first_slow - first),
                static_cast<std::int64_t>(trend.runs.size() - first_slow),
                trend.runs[first_slow - 1]->label, grown_group(trend), new_finding(trend)});
    for (std::size_t i = 0; i < trend.wall_ns.size(); ++i) {
      wall_times.add({trend.job->plugin, trend.job->name, std::ssize(trend.wall_ns),
                      trend.runs[i]->label, or_null(trend.runs[i]->summary.start_ns),
                      trend.wall_ns[i], i >= first_slow});
    }
  }
  trends.report = std::move(report).finish();
  trends.wall_times = std::move(wall_times).finish();
  return trends;
}

}  // namespace analyzer::fleet
