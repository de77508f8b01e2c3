// Lays a run out on one clock: the periods in which tasks ran, and how many slots were held when.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

// Loading code and filling caches is assumed to add at most this much to a first task.
constexpr double longest_warm_up_ns = 10e9;

struct Period {
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;

  // Returns 0 if the period ends before it starts.
  std::int64_t length_ns() const {
    std::int64_t length_ns = 0;
    if (end_ns <= start_ns) return 0;
    return __builtin_sub_overflow(end_ns, start_ns, &length_ns) ? INT64_MAX : length_ns;
  }
  Period within(Period other) const {
    return {std::max(start_ns, other.start_ns), std::min(end_ns, other.end_ns)};
  }
};

// Returns nullopt for a repeat, and for an event that lacks a start or a duration.
inline std::optional<Period> period_of(const Event& event) {
  if (!event.start_ns || !event.duration_ns || event.repeat) return std::nullopt;
  return Period{*event.start_ns, saturated_sum(*event.start_ns, *event.duration_ns)};
}
std::optional<Period> period_of(const EventTotals& totals);
// The extent must be known, as it is for every run that has a timeline.
inline Period period_of(const Extent& extent) {
  return {clamp_to_int64(*extent.start_ns), clamp_to_int64(*extent.start_ns + *extent.wall_ns)};
}

// Returns the period that the run's tasks lie in. If the input states its wall time, the two can
// differ in length, as they do for a run that was resumed. The extent must be known.
Period recorded_period(const RunAnalysis& analysis);

// Calls `visit(event, period, row)` for each task that has a period.
template <class Visit>
void for_each_timed_task(const RunAnalysis& analysis, Visit visit) {
  for (std::size_t row = 0; row < analysis.run.events.size(); ++row) {
    const Event event = analysis.run.events[row];
    const auto period = analysis.is_task(event) ? period_of(event) : std::nullopt;
    if (period) visit(event, *period, row);
  }
}

// Builds the union of periods. A period that is already covered costs no memory and no sorting.
class PeriodUnion {
 public:
  // Gaps up to this long count as covered.
  explicit PeriodUnion(std::int64_t tolerance_ns = 0) : tolerance_ns_(tolerance_ns) {}

  void add(Period period) {
    if (pending_.empty() || !try_merge(pending_.back(), period)) add_separate(period);
  }
  // Returns disjoint periods in ascending order.
  std::vector<Period> finish() &&;

 private:
  // Widens `known` to include `period` and returns true, unless a gap separates them.
  bool try_merge(Period& known, Period period) const {
    if (Int128{period.start_ns} - known.end_ns > tolerance_ns_ ||
        Int128{known.start_ns} - period.end_ns > tolerance_ns_) {
      return false;
    }
    known = {std::min(known.start_ns, period.start_ns), std::max(known.end_ns, period.end_ns)};
    return true;
  }
  void add_separate(Period period);
  void merge_pending();

  std::int64_t tolerance_ns_;
  std::vector<Period> merged_;  // disjoint, and in order
  std::vector<Period> pending_;
};

// Returns how much of `period` lies within `coverage`, a result of PeriodUnion::finish().
std::int64_t covered_ns(const std::vector<Period>& coverage, Period period);

// A figure that changes in steps over time, and is 0 outside them.
class StepFunction {
 public:
  struct Load {
    Period period;
    double amount;
  };

  StepFunction() = default;
  // The level at each moment is the sum of the loads whose periods contain that moment.
  explicit StepFunction(const std::vector<Load>& loads);

  double peak() const { return peak_; }
  // Returns the integral of the level over the period.
  double area(Period period) const;
  double mean(Period period) const;
  // Returns the function 1 / level, which is 0 where the level is 0.
  StepFunction inverse() const;

 private:
  struct Step {
    std::int64_t time_ns;
    double level;  // holds until the next step
    double area_before = 0;
  };

  void accumulate();
  double area_before(std::int64_t time_ns) const;

  std::vector<Step> steps_;
  double peak_ = 0;
};

// Returns a load for each resource that has a lifetime. A parent, such as a host, is left out if
// any of its children has one.
std::vector<StepFunction::Load> resource_loads(
    const Run& run, const std::function<double(const Resource&)>& amount_of);
// Returns the number of slots held over time. A resource that states no slots counts as `assumed`.
StepFunction held_slots(const Run& run, std::int64_t assumed = 0);

// Returns why the run has no wall time to account for, or an empty string if it has.
std::string why_no_wall_time(const Run& run);
// Returns why the tasks cannot be laid out on one timeline, or an empty string if they can.
std::string why_no_timeline(const Run& run);
// Like why_no_timeline(), but the number of slots must be known too.
std::string why_no_slots(const Run& run);

}  // namespace analyzer
