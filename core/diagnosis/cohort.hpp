// Collects, for each group, the tasks whose durations can be compared with each other. The rules
// use these cohorts to tell what is usual for a task. The groups whose parent is of the kind
// `scatter` are judged as one, under that parent's name.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "reports/timeline.hpp"

namespace analyzer {

inline std::int64_t end_after(std::int64_t start_ns, double duration_ns) {
  return saturated_sum(start_ns, static_cast<std::int64_t>(std::min(duration_ns, 9e18)));
}

// A copy of the fields that the rules read from every task. A group's rows are scattered over the
// run's columns, and fetching them there for each rule would take longer than the rules themselves.
struct Sample {
  static constexpr std::int64_t no_start = INT64_MAX;

  std::int64_t start_ns;
  double duration_ns;
  std::uint32_t row;
  Name resource : 31;
  bool in_first_wave : 1;  // started before any task of its group had ended on its resource

  std::int64_t end_ns() const { return end_after(start_ns, duration_ns); }
};

// The successful tasks of one group. Other tasks were cut short or hung. Members of collectives are
// left out too, because their durations include waiting for the other members.
struct Cohort {
  struct Size {
    MetricId metric;
    double median;
  };

  const TaskGroup* group = nullptr;
  std::span<Sample> tasks;  // sorted by their index in the run's events
  double total_ns = 0;
  double q1_ns = 0, median_ns = 0, q3_ns = 0;
  // The median durations of the first wave and of all other tasks. Each falls back to `median_ns`
  // if it has too few tasks.
  double first_wave_ns = 0, later_waves_ns = 0;
  std::vector<Size> sizes;  // the metrics that say how much data a task had
};

class Cohorts {
 public:
  explicit Cohorts(const RunAnalysis& analysis);
  Cohorts(const Cohorts&) = delete;  // the cohorts point into this object
  Cohorts& operator=(const Cohorts&) = delete;

  const std::vector<Cohort>& all() const { return cohorts_; }
  // The run's groups of tasks, with each scatter in place of its members.
  const std::vector<const TaskGroup*>& judged_groups() const { return judged_groups_; }
  // Returns the group of tasks with this name, or the scatter that it is a member of.
  const TaskGroup* judged_group(Name name) const { return judged_as_[name]; }
  // Compares a task's amount of data with the median task's, by the metric with the largest ratio.
  struct DataRatio {
    double times_median;  // infinite if the task had data and the median task had none
    Cohort::Size size;
  };
  // Returns nullopt if no size metric is positive for either this task or the median task.
  std::optional<DataRatio> data_ratio(const Cohort& cohort, std::size_t row) const;

 private:
  void merge_scatters(const RunAnalysis& analysis);
  void measure(Cohort& cohort) const;

  const Run& run_;
  std::unordered_map<Name, TaskGroup> scatters_;  // with only `totals` and `max_ns` set
  std::vector<const TaskGroup*> judged_groups_;
  std::vector<const TaskGroup*> judged_as_;  // by a group's name
  PlainVector<Sample> samples_;
  std::vector<MetricId> size_metrics_;
  std::optional<MetricId> records_written_;
  std::vector<Cohort> cohorts_;
};

}  // namespace analyzer
