// A run on one clock: when tasks ran, and how many slots were held.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/human_units.hpp"
#include "reports/run_analysis.hpp"

namespace analyzer {

// The most that loading code and filling caches is taken to add to a first task.
constexpr double longest_warm_up_ns = 10e9;

struct Period {
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;

  // 0 for one that ends before it starts.
  std::int64_t length_ns() const {
    return clamp_to_int64(std::max<Int128>(0, Int128{end_ns} - start_ns));
  }
  Period within(Period other) const {
    return {std::max(start_ns, other.start_ns), std::min(end_ns, other.end_ns)};
  }
};

// None for an event without a start or a duration, and for a repeat.
inline std::optional<Period> period_of(const Event& event) {
  if (!event.start_ns || !event.duration_ns || event.repeat) return std::nullopt;
  return Period{*event.start_ns, clamp_to_int64(Int128{*event.start_ns} + *event.duration_ns)};
}
std::optional<Period> period_of(const EventTotals& tally);

// The union of periods. Those that it covers already take no room and need no sorting.
class PeriodUnion {
 public:
  // Gaps up to this long count as covered.
  explicit PeriodUnion(std::int64_t tolerance_ns = 0) : tolerance_ns_(tolerance_ns) {}

  void add(Period period) {
    if (!pending_.empty() && joins(pending_.back(), period)) return;
    add_apart(period);
  }
  // Disjoint, and in order.
  std::vector<Period> finish() &&;

 private:
  // Widens `known` to hold the period, unless they lie apart.
  bool joins(Period& known, Period period) const {
    if (Int128{period.start_ns} - known.end_ns > tolerance_ns_ ||
        Int128{known.start_ns} - period.end_ns > tolerance_ns_) {
      return false;
    }
    known = {std::min(known.start_ns, period.start_ns), std::max(known.end_ns, period.end_ns)};
    return true;
  }
  void add_apart(Period period);
  void settle();

  std::int64_t tolerance_ns_;
  std::vector<Period> settled_;  // disjoint, and in order
  std::vector<Period> pending_;
};

// How much of `period` the finished coverage covers.
std::int64_t covered_ns(const std::vector<Period>& coverage, Period period);

// A figure that changes in steps over time, and is 0 outside them.
class StepFunction {
 public:
  struct Load {
    Period period;
    double amount;
  };

  StepFunction() = default;
  // At each moment, the sum of the loads that last.
  explicit StepFunction(const std::vector<Load>& loads);

  double peak() const { return peak_; }
  // The level multiplied by time, over the period.
  double area(Period period) const;
  double mean(Period period) const;
  // 1 / level, where that is not 0.
  StepFunction inverse() const;

 private:
  struct Step {
    std::int64_t time_ns;
    double level;  // from then on
    double area_before = 0;
  };

  void accumulate();
  double area_before(std::int64_t time_ns) const;

  std::vector<Step> steps_;
  double peak_ = 0;
};

// An amount for each resource that states a lifetime. A parent, such as a host, gives way to its
// children.
std::vector<StepFunction::Load> resource_loads(
    const Run& run, const std::function<double(const Resource&)>& amount_of);
// A resource that states no slots has `assumed` of them.
StepFunction held_slots(const Run& run, std::int64_t assumed = 0);

// Why the tasks cannot be laid out on one timeline, or empty if they can.
std::string why_no_timeline(const Run& run);
// The same, or why the number of slots is unknown.
std::string why_no_slots(const Run& run);

}  // namespace analyzer
