#include "reports/timeline.hpp"

#include <set>

#include "base/human_units.hpp"
#include "base/time_sort.hpp"
#include "model/terms.hpp"

namespace analyzer {

std::optional<Period> period_of(const EventTotals& totals) {
  if (!totals.start_ns || !totals.end_ns) return std::nullopt;
  return Period{clamp_to_int64(*totals.start_ns), clamp_to_int64(*totals.end_ns)};
}

Period recorded_period(const RunAnalysis& analysis) {
  const RunInfo& info = analysis.run.info;
  Period period = period_of(analysis.extent());
  if (info.wall_ns) {
    period.end_ns =
        info.end_ns.value_or(clamp_to_int64(analysis.all_tasks().end_ns.value_or(period.end_ns)));
  }
  return period;
}

void PeriodUnion::add_separate(Period period) {
  constexpr std::size_t min_batch_size = 256;
  if (!merged_.empty()) {
    // This binary search has no branch, which would be mispredicted for events in any order.
    const Period* around = merged_.data();
    for (std::size_t left = merged_.size(); left > 1; left -= left / 2)
      around += around[left / 2].start_ns <= period.start_ns ? left / 2 : 0;
    if (around->start_ns <= period.start_ns && period.end_ns <= around->end_ns) return;
  }
  pending_.push_back(period);
  if (pending_.size() > std::max(merged_.size(), min_batch_size)) merge_pending();
}

void PeriodUnion::merge_pending() {
  pending_.insert(pending_.end(), merged_.begin(), merged_.end());
  sort_by_time(std::span(pending_), &Period::start_ns, &Period::end_ns);
  merged_.clear();
  for (const Period period : pending_) {
    if (merged_.empty() || !try_merge(merged_.back(), period)) merged_.push_back(period);
  }
  pending_.clear();
}

std::vector<Period> PeriodUnion::finish() && {
  merge_pending();
  return std::move(merged_);
}

std::int64_t covered_ns(const std::vector<Period>& coverage, Period period) {
  Int128 covered = 0;
  for (auto each = std::ranges::upper_bound(coverage, period.start_ns, {}, &Period::end_ns);
       each != coverage.end() && each->start_ns < period.end_ns; ++each) {
    covered += each->within(period).length_ns();
  }
  return clamp_to_int64(covered);
}

StepFunction::StepFunction(const std::vector<Load>& loads) {
  std::vector<std::pair<std::int64_t, double>> changes;
  for (const auto& [period, amount] : loads) {
    if (period.length_ns() == 0 || amount <= 0) continue;
    changes.emplace_back(period.start_ns, amount);
    changes.emplace_back(period.end_ns, -amount);
  }
  using Change = std::pair<std::int64_t, double>;
  sort_by_time(std::span(changes), &Change::first, &Change::second);
  double level = 0;
  std::size_t active = 0;
  for (const auto& [time_ns, change] : changes) {
    change > 0 ? ++active : --active;
    // Reset the level when no load is active, so that rounding errors do not linger.
    level = active == 0 ? 0 : std::max(0.0, level + change);
    if (steps_.empty() || steps_.back().time_ns != time_ns) steps_.push_back({time_ns, 0});
    steps_.back().level = level;
  }
  accumulate();
}

void StepFunction::accumulate() {
  peak_ = 0;
  for (std::size_t i = 1; i < steps_.size(); ++i) {
    const Step& last = steps_[i - 1];
    const auto length = static_cast<double>(Period{last.time_ns, steps_[i].time_ns}.length_ns());
    steps_[i].area_before = last.area_before + last.level * length;
    peak_ = std::max(peak_, last.level);
  }
}

double StepFunction::area_before(std::int64_t time_ns) const {
  const auto next = std::ranges::upper_bound(steps_, time_ns, {}, &Step::time_ns);
  if (next == steps_.begin()) return 0;
  const Step& step = *std::prev(next);
  return step.area_before +
         step.level * static_cast<double>(Period{step.time_ns, time_ns}.length_ns());
}

double StepFunction::area(Period period) const {
  return std::max(0.0, area_before(period.end_ns) - area_before(period.start_ns));
}

double StepFunction::mean(Period period) const {
  return period.length_ns() == 0 ? 0 : area(period) / static_cast<double>(period.length_ns());
}

StepFunction StepFunction::inverse() const {
  StepFunction inverted = *this;
  for (Step& step : inverted.steps_) step.level = step.level > 0 ? 1 / step.level : 0;
  inverted.accumulate();
  return inverted;
}

std::vector<StepFunction::Load> resource_loads(
    const Run& run, const std::function<double(const Resource&)>& amount_of) {
  std::set<Name> parents;
  for (const auto& [name, resource] : run.resources) {
    if (lifetime_ns(resource)) parents.insert(resource.parent);
  }
  std::vector<StepFunction::Load> loads;
  for (const auto& [name, resource] : run.resources) {
    if (!lifetime_ns(resource) || parents.contains(name)) continue;
    loads.push_back({{*resource.start_ns, *resource.end_ns}, amount_of(resource)});
  }
  // A floating-point sum depends on its order, and the order of resources depends on threads.
  std::ranges::sort(loads, {}, [](const StepFunction::Load& each) {
    return std::tuple(each.period.start_ns, each.period.end_ns, each.amount);
  });
  return loads;
}

StepFunction held_slots(const Run& run, std::int64_t assumed) {
  return StepFunction(resource_loads(run, [&](const Resource& each) {
    return static_cast<double>(each.slots.value_or(assumed));
  }));
}

std::string why_no_wall_time(const Run& run) {
  return run.info.has_independent_tasks() ? "its " + plural_of(terms_of(run.info).task) +
                                                " are independent, so they share no wall time"
                                          : "";
}

std::string why_no_timeline(const Run& run) {
  if (std::string why = why_no_wall_time(run); !why.empty()) return why;
  if (run.info.clock == Clock::per_resource) {
    return "each resource has its own clock, so the start times cannot be compared";
  }
  if (run.info.tasks_nest) return "its tasks are calls within each other, not scheduled work";
  const Name task = run.names.find(well_known::task);
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    if (run.events.kind(row) == task && period_of(run.events[row])) return "";
  }
  return "it records no task with a start time";
}

std::string why_no_slots(const Run& run) {
  if (std::string why = why_no_timeline(run); !why.empty()) return why;
  return held_slots(run).peak() > 0 ? "" : "it does not record how many slots were held, and when";
}

}  // namespace analyzer
