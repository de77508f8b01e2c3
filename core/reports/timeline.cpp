#include "reports/timeline.hpp"

#include <set>

namespace analyzer {

std::optional<Period> period_of(const EventTotals& tally) {
  if (!tally.start_ns || !tally.end_ns) return std::nullopt;
  return Period{clamp_to_int64(*tally.start_ns), clamp_to_int64(*tally.end_ns)};
}

void PeriodUnion::add_apart(Period period) {
  constexpr std::size_t least_settled = 256;
  const auto around = std::ranges::lower_bound(settled_, period.end_ns, {}, &Period::end_ns);
  if (around != settled_.end() && around->start_ns <= period.start_ns) return;
  pending_.push_back(period);
  if (pending_.size() > std::max(settled_.size(), least_settled)) settle();
}

void PeriodUnion::settle() {
  pending_.insert(pending_.end(), settled_.begin(), settled_.end());
  std::ranges::sort(pending_, {}, &Period::start_ns);
  settled_.clear();
  for (const Period period : pending_) {
    if (settled_.empty() || !joins(settled_.back(), period)) settled_.push_back(period);
  }
  pending_.clear();
}

std::vector<Period> PeriodUnion::finish() && {
  settle();
  return std::move(settled_);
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
  std::ranges::sort(changes);
  double level = 0;
  std::size_t lasting = 0;
  for (const auto& [time_ns, change] : changes) {
    change > 0 ? ++lasting : --lasting;
    // Counting the loads keeps rounding errors from outlasting them.
    level = lasting == 0 ? 0 : std::max(0.0, level + change);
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
  const auto has_lifetime = [](const Resource& each) { return each.start_ns && each.end_ns; };
  std::set<Name> parents;
  for (const auto& [name, resource] : run.resources) {
    if (has_lifetime(resource)) parents.insert(resource.parent);
  }
  std::vector<StepFunction::Load> loads;
  for (const auto& [name, resource] : run.resources) {
    if (!has_lifetime(resource) || parents.contains(name)) continue;
    loads.push_back({{*resource.start_ns, *resource.end_ns}, amount_of(resource)});
  }
  // A sum of reals depends on their order, and that of the resources on threads.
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

std::string why_no_timeline(const Run& run) {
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
