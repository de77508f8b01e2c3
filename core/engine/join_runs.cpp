#include "engine/join_runs.hpp"

#include <cmath>

#include "base/human_units.hpp"
#include "reports/run_analysis.hpp"
#include "reports/shortage.hpp"

namespace analyzer {
namespace {

constexpr well_known::Metric taken_metrics[] = {
    well_known::requested_cores, well_known::requested_memory, well_known::requested_time,
    well_known::cpu_time,        well_known::peak_memory,      well_known::queue_time};

// A job also stages its task's files, so it may take longer.
bool have_like_durations(const Event& task, const Event& job) {
  constexpr double rounding_ns = 2e9, staging_ns = 600e9;
  if (!task.duration_ns || !job.duration_ns) return true;
  const double task_ns = to_double(task.duration_ns), job_ns = to_double(job.duration_ns);
  return job_ns >= task_ns - rounding_ns && job_ns <= 2 * task_ns + staging_ns;
}

// A scheduler reuses its ids, and a task that ran locally has a process id in their place. So the
// two must also have run at the same time, as far as their unknown time zones allow, or else for
// about as long.
bool may_be_same_job(const Event& task, const Event& job) {
  constexpr double greatest_zone_difference_ns = 26 * ns_per_hour;
  if (!task.start_ns || !job.start_ns) return have_like_durations(task, job);
  const double after_start_ns = to_double(Int128{*job.start_ns} - *task.start_ns);
  return after_start_ns >= -greatest_zone_difference_ns &&
         after_start_ns <= to_double(task.duration_ns) + greatest_zone_difference_ns;
}

// Gives the task its job's shorter time. The two end within minutes of each other, which reveals
// the difference between their time zones. Returns false if the job's time is no shorter.
bool narrow_to(const Event& job, Event& task) {
  constexpr double zone_step_ns = ns_per_hour / 4;
  if (job.duration_ns <= 0 || job.duration_ns >= task.duration_ns) return false;
  const std::int64_t spare_ns = *task.duration_ns - *job.duration_ns;
  task.duration_ns = job.duration_ns;
  if (!task.start_ns) return true;
  const Int128 latest_start_ns = Int128{*task.start_ns} + spare_ns;
  const double apart_ns = job.start_ns ? to_double(latest_start_ns - *job.start_ns) : 0;
  // Zones differ by quarters of an hour. If the task ended 2 h and 6 s after its job, then the
  // zones differ by 2 h, and the workflow took 6 s to notice the end.
  const std::int64_t noticed_after_ns = round_to_int64(std::remainder(apart_ns, zone_step_ns));
  task.start_ns =
      clamp_to_int64(latest_start_ns - std::clamp<std::int64_t>(noticed_after_ns, 0, spare_ns));
  return true;
}

class Join {
 public:
  Join(Run& run, const Run& records) : run_(run), records_(records) {}

  std::size_t complete() && {
    const std::size_t matched = find_jobs();
    if (matched == 0) return 0;
    find_metrics();
    for (std::size_t row = 0; row < run_.events.size(); ++row) add_event(row);
    run_.events = std::move(completed_);
    // These said what the run lacked.
    for (const char* key : {"tuning_needs", "blind_spots"}) run_.info.attributes.erase(key);
    return matched;
  }

 private:
  std::size_t find_jobs() {
    const Name key = run_.names.find(well_known::batch_job_id);
    if (key == no_name || std::ranges::count(run_.events.attribute_keys(), key) == 0) return 0;
    // A job that was requeued has several records. The last one tells how it ended.
    std::unordered_map<std::string_view, std::size_t> by_id;
    for (std::size_t row = 0; row < records_.events.size(); ++row)
      by_id[records_.events[row].name] = row;
    by_id.erase("");
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      const auto job = by_id.find(run_.names.text(run_.events.attribute(row, key)));
      if (job != by_id.end() && may_be_same_job(run_.events[row], records_.events[job->second]))
        jobs_[row] = job->second;
    }
    return jobs_.size();
  }

  void find_metrics() {
    for (const well_known::Metric& metric : taken_metrics) {
      const auto source = records_.known_metric(metric);
      if (!source) continue;
      if (!run_.find_metric(metric.name)) run_.metrics.push_back(records_.metrics[*source]);
      if (const auto target = run_.known_metric(metric)) sources_[*target] = *source;
    }
  }

  Name copied(Name name) {
    return name == no_name ? no_name : run_.names.intern(records_.names.text(name));
  }

  bool lacks(std::size_t row, well_known::Metric metric) const {
    const auto id = run_.known_metric(metric);
    return !id || is_null(run_.measure(row, *id));
  }

  void complete_event(const Event& job, Event& task) {
    if (task.resource == no_name && job.resource != no_name) {
      task.resource = copied(job.resource);
      run_.resources.try_emplace(
          task.resource, Resource{task.resource, copied(records_.resource(job.resource).kind)});
    }
    if (task.status == Status::failed && !shortage_in(records_.names.text(job.reason)).empty())
      task.reason = copied(job.reason);
  }

  void add_event(std::size_t row) {
    const auto job = jobs_.find(row);
    Event task = run_.events[row];
    const std::optional<std::int64_t> outer_start_ns = task.start_ns;
    bool is_narrowed = false;
    if (job != jobs_.end()) {
      complete_event(records_.events[job->second], task);
      // A task that has no usage of its own was timed from outside, with its wait in the queue. Its
      // CPU time must be set against the time in which it really ran.
      is_narrowed =
          lacks(row, well_known::cpu_time) && narrow_to(records_.events[job->second], task);
    }
    completed_.add(task);
    for (const Name key : run_.events.attribute_keys())
      completed_.set_attribute(key, run_.events.attribute(row, key));
    for (MetricId id = 0; id < run_.metrics.size(); ++id) {
      Value value = run_.measure(row, id);
      if (is_null(value) && job != jobs_.end() && sources_.contains(id))
        value = records_.measure(job->second, sources_[id]);
      if (is_narrowed && run_.metrics[id].part_of_time) continue;
      if (is_narrowed && task.start_ns && id == run_.known_metric(well_known::queue_time))
        value = *task.start_ns - *outer_start_ns;
      const auto number = number_of(value);
      if (!number) continue;
      run_.metrics[id].type == Type::real
          ? completed_.set_measure(id, *number)
          : completed_.set_measure(
                id, optional_of<std::int64_t>(value).value_or(round_to_int64(*number)));
    }
  }

  Run& run_;
  const Run& records_;
  std::unordered_map<std::size_t, std::size_t> jobs_;  // maps a task's row to its job's
  std::unordered_map<MetricId, MetricId> sources_;     // maps the run's metrics to the records'
  Events completed_;
};

}  // namespace

std::size_t complete_tasks(Run& run, const Run& records) { return Join(run, records).complete(); }

}  // namespace analyzer
