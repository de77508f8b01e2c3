#include "diagnosis/cohort.hpp"

#include <cmath>

#include "base/parallel.hpp"

namespace analyzer {
namespace {

// A sample of this many evenly spaced tasks finds the median to within about 3 percentiles.
constexpr std::size_t max_sampled = 1000;
// One task is too few to say what is usual for its wave.
constexpr std::size_t min_wave_tasks = 2;

// Sets `in_first_wave` on each task. `first_ends_ns` is scratch space, indexed by resource, and
// holds INT64_MAX everywhere before and after the call.
void mark_first_wave(std::span<Sample> tasks, std::vector<std::int64_t>& first_ends_ns) {
  std::vector<Name> used;
  for (const Sample& task : tasks) {
    std::int64_t& first_end_ns = first_ends_ns[task.resource];
    if (task.start_ns >= first_end_ns || task.resource == no_name) continue;
    if (first_end_ns == INT64_MAX) used.push_back(task.resource);
    first_end_ns = std::min(first_end_ns, task.end_ns());
  }
  for (Sample& task : tasks) {
    task.in_first_wave = task.resource != no_name && task.start_ns < first_ends_ns[task.resource];
  }
  for (const Name resource : used) first_ends_ns[resource] = INT64_MAX;
}

}  // namespace

Cohorts::Cohorts(const RunAnalysis& analysis)
    : run_(analysis.run), records_written_(run_.known_metric(well_known::records_written)) {
  for (const auto metric : {run_.known_metric(well_known::records_read),
                            run_.known_metric(well_known::bytes_read), records_written_}) {
    if (metric) size_metrics_.push_back(*metric);
  }
  merge_scatters(analysis);

  // A group's range in `samples_`.
  struct Range {
    std::uint32_t first = 0, next = 0;
    double total_ns = 0;
  };
  std::vector<Range> ranges(run_.names.size());
  std::vector<std::uint32_t> counts(run_.names.size());
  for (const TaskGroup& group : analysis.task_groups()) {
    // A group has quartiles only if its tasks were recorded one by one. A group that has only
    // totals needs no samples, and its count may be arbitrarily large.
    if (group.q1_ns)
      counts[judged_as_[group.name]->name] += static_cast<std::uint32_t>(*group.totals.count);
  }
  std::uint32_t taken = 0;
  for (const TaskGroup* group : judged_groups_) {
    ranges[group->name] = {taken, taken};
    taken += counts[group->name];
  }
  const std::span<Sample> samples = samples_.append_unset(taken);
  for (std::uint32_t row = 0; row < run_.events.size(); ++row) {
    const Event task = run_.events[row];
    if (!analysis.is_task(task) || task.status != Status::ok || !task.duration_ns) continue;
    if (task.repeat || task.sync != no_name) continue;
    Range& range = ranges[judged_as_[task.group]->name];
    const auto duration_ns = static_cast<double>(*task.duration_ns);
    write_scattered(samples, range.next++,
                    {task.start_ns.value_or(Sample::no_start), duration_ns, row, task.resource});
    range.total_ns += duration_ns;
  }

  for (const TaskGroup* group : judged_groups_) {
    const auto [first, next, total_ns] = ranges[group->name];
    // Tasks that lack the --group-by key have nothing in common, so they are not compared.
    if (group->name == no_name && run_.info.slice.group_by) continue;
    if (next > first) cohorts_.push_back({group, samples.subspan(first, next - first), total_ns});
  }
  // Each thread needs scratch space for every name, so more than four are not worth their memory.
  const unsigned threads = std::min(analysis.threads, 4U);
  parallel_for(threads, threads, [&](std::size_t thread) {
    std::vector<std::int64_t> first_ends_ns(run_.names.size(), INT64_MAX);
    for (std::size_t i = thread; i < cohorts_.size(); i += threads) {
      mark_first_wave(cohorts_[i].tasks, first_ends_ns);
      measure(cohorts_[i]);
    }
  });
}

void Cohorts::merge_scatters(const RunAnalysis& analysis) {
  judged_as_.resize(run_.names.size());
  for (const TaskGroup& group : analysis.task_groups()) judged_as_[group.name] = &group;
  for (const TaskGroup& group : analysis.task_groups()) {
    const Name parent = run_.group(group.name).parent;
    // A parent that has tasks of its own is an ordinary group, whatever its kind.
    if (run_.names.text(run_.group(parent).kind) != well_known::scatter || judged_as_[parent]) {
      judged_groups_.push_back(&group);
      continue;
    }
    const auto [entry, is_new] = scatters_.try_emplace(parent, TaskGroup{.name = parent});
    TaskGroup& scatter = entry->second;
    if (is_new) judged_groups_.push_back(&scatter);
    scatter.totals.add(group.totals);
    scatter.max_ns = std::max(scatter.max_ns, group.max_ns);
    judged_as_[group.name] = &scatter;
  }
}

void Cohorts::measure(Cohort& cohort) const {
  // An odd stride avoids sampling just one resource when an even number of them take turns.
  const std::size_t stride = cohort.tasks.size() / max_sampled | 1U;
  std::vector<double> all, first_wave, later_waves;
  for (std::size_t i = 0; i < cohort.tasks.size(); i += stride) {
    all.push_back(cohort.tasks[i].duration_ns);
    (cohort.tasks[i].in_first_wave ? first_wave : later_waves).push_back(all.back());
  }
  const auto [q1, median, q3] = percentiles(std::span(all), {25, 50, 75});
  cohort.q1_ns = q1;
  cohort.median_ns = median;
  cohort.q3_ns = q3;
  cohort.first_wave_ns = first_wave.size() < min_wave_tasks ? median : median_of(first_wave);
  cohort.later_waves_ns = later_waves.size() < min_wave_tasks ? median : median_of(later_waves);

  for (const MetricId metric : size_metrics_) {
    all.clear();
    for (std::size_t i = 0; i < cohort.tasks.size(); i += stride) {
      all.push_back(metric_or(run_, cohort.tasks[i].row, metric, 0));
    }
    const double median_size = median_of(all);
    // If most tasks wrote nothing, as after a filter, then output is no measure of their work.
    if (median_size > 0 || metric != records_written_)
      cohort.sizes.push_back({metric, median_size});
  }
}

std::optional<Cohorts::DataRatio> Cohorts::data_ratio(const Cohort& cohort, std::size_t row) const {
  std::optional<DataRatio> greatest;
  for (const Cohort::Size& size : cohort.sizes) {
    const double own = metric_or(run_, row, size.metric, 0);
    if (own <= 0 && size.median <= 0) continue;
    const double times = size.median > 0 ? own / size.median : HUGE_VAL;
    if (!greatest || times > greatest->times_median) greatest = {times, size};
  }
  return greatest;
}

}  // namespace analyzer
