// The tasks whose durations can be compared with each other, group by group.
#pragma once

#include <span>
#include <vector>

#include "reports/timeline.hpp"

namespace analyzer {

inline std::int64_t end_after(std::int64_t start_ns, double duration_ns) {
  return clamp_to_int64(Int128{start_ns} + static_cast<std::int64_t>(std::min(duration_ns, 9e18)));
}

// What the rules read of every task. A group's rows lie all over the run's columns, and fetching
// these from there for each rule would take longer than all the rules.
struct Sample {
  static constexpr std::int64_t no_start = INT64_MAX;

  std::int64_t start_ns;
  double duration_ns;
  std::uint32_t row;
  Name resource : 31;
  bool in_first_wave : 1;

  std::int64_t end_ns() const { return end_after(start_ns, duration_ns); }
};

// The tasks of one group that ended well. Any other was cut short or hung, and a member of a
// collective lasts as long as it waits for the others.
struct Cohort {
  struct Size {
    MetricId metric;
    double median;
  };

  const TaskGroup* group = nullptr;
  std::span<Sample> tasks;  // by row
  double total_ns = 0;
  double q1_ns = 0, median_ns = 0, q3_ns = 0;
  // The medians of the tasks that started on their resource before any of the group had ended
  // there, and of the others. With too few of either, it is that of all.
  double first_wave_ns = 0, later_waves_ns = 0;
  std::vector<Size> sizes;  // the metrics that say how much data a task had
};

class Cohorts {
 public:
  explicit Cohorts(const RunAnalysis& analysis);

  const std::vector<Cohort>& all() const { return cohorts_; }
  double duration_ns(std::size_t row) const {
    return static_cast<double>(run_.events[row].duration_ns.value_or(0));
  }
  double figure(std::size_t row, MetricId metric) const {
    return number_of(run_.measure(row, metric)).value_or(0);
  }
  // The task's data over that of the median task, by the metric in which that is greatest.
  // Infinite if it had some and the median task none; null if the group has no such metric.
  struct Load {
    double times_median;
    Cohort::Size size;
  };
  std::optional<Load> load_of(const Cohort& cohort, std::size_t row) const;

 private:
  void measure(Cohort& cohort) const;

  const Run& run_;
  PlainVector<Sample> samples_;
  std::vector<MetricId> size_metrics_;
  std::optional<MetricId> records_written_;
  std::vector<Cohort> cohorts_;
};

}  // namespace analyzer
