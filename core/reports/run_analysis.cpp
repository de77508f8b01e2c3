#include "reports/run_analysis.hpp"

#include <cstring>

#include <boost/algorithm/apply_permutation.hpp>
#include <boost/endian/conversion.hpp>

#include "base/parallel.hpp"

namespace analyzer {
namespace {

struct Tasks {
  EventCounter counter;
  PlainVector<std::int64_t> durations_ns;
  OptionalInt128 self_ns;
  bool lacks_cores = false;
};

// Collects the tasks of one range of rows by group. Each thread fills its own Grouping.
class Grouping {
 public:
  void gather(const RunAnalysis& analysis, std::size_t first_row, std::size_t end_row) {
    const Run& run = analysis.run;
    const auto cores_metric = run.known_metric(well_known::requested_cores);
    const auto self_metric = run.known_metric(well_known::self_time);
    const double default_cores = run.info.has_unknown_default_cores() ? 0 : 1;
    numbers_.resize(run.names.size());
    for (std::size_t row = first_row; row < end_row; ++row) {
      const Event event = run.events[row];
      if (!analysis.is_task(event)) {
        others.add(event);
        continue;
      }
      if (numbers_[event.group] == 0) {
        groups_.emplace_back();
        numbers_[event.group] = static_cast<std::uint32_t>(groups_.size());
      }
      Tasks& tasks = groups_[numbers_[event.group] - 1];
      const double cores = metric_or(run, row, cores_metric, default_cores);
      tasks.counter.add(event, cores);
      if (default_cores == 0 && cores == 0 && event.duration_ns > 0) tasks.lacks_cores = true;
      if (self_metric) add_to(tasks.self_ns, round_to_int64(metric_or(run, row, self_metric, 0)));
      if (event.duration_ns) tasks.durations_ns.push_back(*event.duration_ns);
    }
  }

  Tasks* tasks_of(Name group) {
    return numbers_[group] == 0 ? nullptr : &groups_[numbers_[group] - 1];
  }

  alignas(64) EventCounter others;  // on a cache line that no other thread writes

 private:
  std::vector<Tasks> groups_;
  std::vector<std::uint32_t> numbers_;  // by name: 1 + the index into groups_, or 0
};

TaskGroup summarise(Name group, std::vector<Grouping>& groupings) {
  EventTotals totals;
  OptionalInt128 self_ns;
  bool lacks_cores = false;
  PlainVector<std::int64_t> all;
  for (Grouping& each : groupings) {
    Tasks* tasks = each.tasks_of(group);
    if (!tasks) continue;
    totals.add(tasks->counter.totals());
    add_to(self_ns, tasks->self_ns);
    lacks_cores = lacks_cores || tasks->lacks_cores;
    PlainVector<std::int64_t> part = std::move(tasks->durations_ns);
    if (all.size() == 0) {
      all = std::move(part);
    } else {
      all.append(part.all());
    }
  }
  if (lacks_cores) totals.core_ns.reset();
  if (!totals.total_ns) return {group, totals};
  const std::span<std::int64_t> durations = all.all();
  const std::int64_t deviation = standard_deviation(durations);
  const auto [min, q1, median, q3, p95, p99, max] =
      percentiles(durations, {0, 25, 50, 75, 95, 99, 100});
  const Int128 mean = rounded_mean(*totals.total_ns, static_cast<Int128>(durations.size()));
  return {group, totals, min, q1, median, q3, p95, p99, max, deviation, mean, self_ns};
}

TaskGroup from_totals(Name name, const Totals& stated) {
  TaskGroup group{.name = name,
                  .totals = to_event_totals(stated),
                  .min_ns = stated.min_ns,
                  .median_ns = stated.median_ns,
                  .max_ns = stated.max_ns};
  if (stated.total_ns && stated.count && *stated.count > 0) {
    group.mean_ns = rounded_mean(*stated.total_ns, *stated.count);
  }
  return group;
}

// Packs the eight bytes from `first` into an integer, so comparing integers compares the bytes.
std::uint64_t sortable_bytes(std::string_view text, std::size_t first) {
  std::array<unsigned char, sizeof(std::uint64_t)> bytes{};
  if (first < text.size())
    std::memcpy(bytes.data(), &text[first], std::min(bytes.size(), text.size() - first));
  return boost::endian::load_big_u64(bytes.data());
}

// Ties go as in costlier(). A run can have millions of groups, whose figures and names lie all over
// memory, so this sorts small keys that hold the start of each name.
void sort_costliest_first(std::vector<TaskGroup>& groups, const Names& names,
                          OptionalInt128 EventTotals::*cost_ns) {
  constexpr Int128 unknown = -(Int128{1} << 126);
  struct Key {
    Int128 self_ns, cost_ns;
    std::pair<std::uint64_t, std::uint64_t> name_start;
    const TaskGroup* group;
  };
  std::vector<Key> keys;
  keys.reserve(groups.size());
  for (const TaskGroup& each : groups) {
    const std::string_view name = names.text(each.name);
    keys.push_back({each.self_ns.value_or(unknown),
                    (each.totals.*cost_ns).value_or(unknown),
                    {sortable_bytes(name, 0), sortable_bytes(name, 8)},
                    &each});
  }
  std::ranges::sort(keys, [&](const Key& a, const Key& b) {
    if (a.self_ns != b.self_ns) return a.self_ns > b.self_ns;
    if (a.cost_ns != b.cost_ns) return a.cost_ns > b.cost_ns;
    if (a.name_start != b.name_start) return a.name_start < b.name_start;
    return names.value(a.group->name) < names.value(b.group->name);
  });
  std::vector<std::int32_t> order;
  for (const Key& key : keys) order.push_back(static_cast<std::int32_t>(key.group - groups.data()));
  boost::algorithm::apply_permutation(groups, order);
}

}  // namespace

RunAnalysis::RunAnalysis(const Run& analysed, const ReportOptions& chosen, unsigned allowed_threads)
    : run(analysed),
      options(chosen),
      threads(allowed_threads),
      task_kind_(run.names.find(well_known::task)) {
  group_tasks();
  for (const TaskGroup& group : task_groups_) all_tasks_.add(group.totals);
  // A sum that lacks some groups would be mistaken for the total.
  const auto lacks_cores = [](const TaskGroup& group) {
    return group.totals.total_ns && !group.totals.core_ns;
  };
  if (std::ranges::any_of(task_groups_, lacks_cores)) all_tasks_.core_ns.reset();
  if (task_groups_.empty()) all_tasks_ = {0, 0, 0, 0};
  sort_costliest_first(task_groups_, run.names,
                       all_tasks_.core_ns ? &EventTotals::core_ns : &EventTotals::total_ns);
}

void RunAnalysis::group_tasks() {
  // With many groups, more Groupings would cost more memory than they save time.
  constexpr unsigned max_groupings = 8;
  std::vector<Grouping> groupings(std::min(threads, max_groupings));
  const auto first_row = [&](std::size_t i) { return run.events.size() * i / groupings.size(); };
  parallel_for(groupings.size(), threads,
               [&](std::size_t i) { groupings[i].gather(*this, first_row(i), first_row(i + 1)); });
  const auto has_tasks = [&](Name name) {
    return std::ranges::any_of(groupings, [&](Grouping& each) { return each.tasks_of(name); });
  };
  std::vector<Name> names;
  for (Name name = 0; name < run.names.size(); ++name) {
    if (has_tasks(name)) names.push_back(name);
  }
  task_groups_.resize(names.size());
  parallel_for(names.size(), threads,
               [&](std::size_t i) { task_groups_[i] = summarise(names[i], groupings); });

  for (const Grouping& each : groupings) all_events_.add(each.others.totals());
  for (const TaskGroup& group : task_groups_) all_events_.add(group.totals);
  for (const auto& [name, group] : run.groups) {
    if (group.has_task_totals() && !has_tasks(name)) {
      task_groups_.push_back(from_totals(name, *group.totals));
    }
  }
}

Extent RunAnalysis::extent() const {
  const RunInfo& info = run.info;
  const bool has_one_clock = info.clock != Clock::per_resource;
  Extent found{info.start_ns, info.wall_ns};
  if (!found.start_ns && has_one_clock) found.start_ns = all_events_.start_ns;
  if (found.wall_ns || !found.start_ns) return found;
  if (info.end_ns) {
    found.wall_ns = *info.end_ns - *found.start_ns;
  } else if (has_one_clock && all_events_.end_ns) {
    found.wall_ns = *all_events_.end_ns - *found.start_ns;
  }
  // The run's stated start may lie a little after its last event.
  if (found.wall_ns.value_or(0) < 0) return {all_events_.start_ns, all_events_.span_ns()};
  return found;
}

OptionalInt128 RunAnalysis::time_at_stake_ns() const {
  const OptionalInt128 wall_ns = run.info.has_independent_tasks() ? std::nullopt : extent().wall_ns;
  return wall_ns > 0 ? wall_ns : work_ns();
}

OptionalInt128 RunAnalysis::work_ns() const {
  OptionalInt128 self_ns;
  for (const TaskGroup& group : task_groups_) add_to(self_ns, group.self_ns);
  return self_ns ? self_ns : all_tasks_.total_ns;
}

Value RunAnalysis::cell(OptionalInt128 figure) {
  if (!figure) return {};
  if (*figure >= INT64_MIN && *figure <= INT64_MAX) return static_cast<std::int64_t>(*figure);
  overflowed_ = true;
  return {};
}

}  // namespace analyzer
