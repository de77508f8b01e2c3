#include "diagnosis/cohort.hpp"

#include <cmath>

#include "base/parallel.hpp"

namespace analyzer {
namespace {

// So many evenly spaced tasks put a median within about 3 percentiles.
constexpr std::size_t most_sampled = 1000;
constexpr std::size_t least_in_wave = 2;

// It leaves `first_ends_ns`, which is by resource, as it was.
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

  struct Place {
    std::uint32_t first = 0, next = 0;
    double total_ns = 0;
  };
  std::vector<Place> places(run_.names.size());
  std::uint32_t taken = 0;
  for (const TaskGroup& group : analysis.task_groups()) {
    places[group.name] = {taken, taken};
    // Only a group of single tasks has quartiles. The count of one with totals may be anything.
    if (group.q1_ns) taken += static_cast<std::uint32_t>(*group.tally.count);
  }
  samples_.resize(taken, {});
  const std::span<Sample> samples = samples_.all();
  for (std::uint32_t row = 0; row < run_.events.size(); ++row) {
    const Event task = run_.events[row];
    if (!analysis.is_task(task) || task.status != Status::ok || !task.duration_ns) continue;
    if (task.repeat || task.sync != no_name) continue;
    Place& place = places[task.group];
    const auto duration_ns = static_cast<double>(*task.duration_ns);
    samples[place.next++] = {task.start_ns.value_or(Sample::no_start), duration_ns, row,
                             task.resource};
    place.total_ns += duration_ns;
  }

  for (const TaskGroup& group : analysis.task_groups()) {
    const auto [first, next, total_ns] = places[group.name];
    // The tasks that lack the key of --group-by have nothing else in common.
    if (group.name == no_name && run_.info.slice.group_by) continue;
    if (next > first) cohorts_.push_back({&group, samples.subspan(first, next - first), total_ns});
  }
  // More would take more memory, where there are many names, than they save time.
  const unsigned lanes = std::min(analysis.threads, 4U);
  parallel_for(lanes, lanes, [&](std::size_t lane) {
    std::vector<std::int64_t> first_ends_ns(run_.names.size(), INT64_MAX);
    for (std::size_t i = lane; i < cohorts_.size(); i += lanes) {
      mark_first_wave(cohorts_[i].tasks, first_ends_ns);
      measure(cohorts_[i]);
    }
  });
}

void Cohorts::measure(Cohort& cohort) const {
  // Odd, so that it does not keep to one of an even number of resources that take turns.
  const std::size_t stride = cohort.tasks.size() / most_sampled | 1U;
  std::vector<double> all, first_wave, later_waves;
  for (std::size_t i = 0; i < cohort.tasks.size(); i += stride) {
    all.push_back(cohort.tasks[i].duration_ns);
    (cohort.tasks[i].in_first_wave ? first_wave : later_waves).push_back(all.back());
  }
  const auto [q1, median, q3] = percentiles(std::span(all), {25, 50, 75});
  cohort.q1_ns = q1;
  cohort.median_ns = median;
  cohort.q3_ns = q3;
  cohort.first_wave_ns = first_wave.size() < least_in_wave ? median : median_of(first_wave);
  cohort.later_waves_ns = later_waves.size() < least_in_wave ? median : median_of(later_waves);

  for (const MetricId metric : size_metrics_) {
    all.clear();
    for (std::size_t i = 0; i < cohort.tasks.size(); i += stride) {
      all.push_back(figure(cohort.tasks[i].row, metric));
    }
    const double median_size = median_of(all);
    // That most tasks wrote nothing says nothing of their work: a filter does so.
    if (median_size > 0 || metric != records_written_)
      cohort.sizes.push_back({metric, median_size});
  }
}

std::optional<Cohorts::Load> Cohorts::load_of(const Cohort& cohort, std::size_t row) const {
  std::optional<Load> greatest;
  for (const Cohort::Size& size : cohort.sizes) {
    const double own = figure(row, size.metric);
    if (own <= 0 && size.median <= 0) continue;
    const double times = size.median > 0 ? own / size.median : HUGE_VAL;
    if (!greatest || times > greatest->times_median) greatest = {times, size};
  }
  return greatest;
}

}  // namespace analyzer
