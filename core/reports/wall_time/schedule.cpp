// Builds a Schedule from a run's tasks, groups and resources.
#include "reports/wall_time/schedule.hpp"

#include "base/parallel.hpp"
#include "base/time_sort.hpp"
#include "reports/wall_time/account.hpp"

namespace analyzer {
namespace {

using ScheduleChange = Schedule::Change;

// Returns an event's value of the metric as an integer, or 0 if the run or the event lacks it.
std::int64_t whole_metric(const Run& run, std::size_t row, std::optional<MetricId> metric) {
  const Value value = metric ? run.measure(row, *metric) : Value();
  const auto* real = std::get_if<double>(&value);
  return real ? round_to_int64(*real) : optional_of<std::int64_t>(value).value_or(0);
}

std::int32_t to_change_amount(double amount) {
  return static_cast<std::int32_t>(amount >= 1 ? std::min<double>(amount + 0.5, INT32_MAX) : 1);
}

// Passes each change of a run to `Take`, in no order of time, and fills in the rest of a Schedule.
template <class Take>
class ScheduleBuilder {
 public:
  ScheduleBuilder(const RunAnalysis& analysis, Period whole_run, Schedule& schedule, Take take)
      : analysis_(analysis),
        run_(analysis.run),
        whole_run_(whole_run),
        schedule_(schedule),
        take_(take) {}

  void build() && {
    schedule_.groups.clear();
    add_slots();
    add_tasks();
    add_submissions();
  }

 private:
  void add_slots() {
    const auto slots_of = [](const Resource& each) { return to_double(each.slots); };
    for (const auto& [lifetime, slots] : resource_loads(run_, slots_of)) {
      const Period held = lifetime.within(whole_run_);
      if (slots <= 0 || held.length_ns() == 0) continue;
      add(held.start_ns, ScheduleChange::Kind::slots, 0, to_change_amount(slots));
      add(held.end_ns, ScheduleChange::Kind::slots, 0, -to_change_amount(slots));
      schedule_.records_slots = true;
    }
  }

  [[gnu::flatten]] void add_tasks() {
    // A task fills one slot. Without slots, it fills as much as it requested.
    const auto cores =
        schedule_.records_slots ? std::nullopt : run_.known_metric(well_known::requested_cores);
    const auto queue_time = run_.known_metric(well_known::queue_time);
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      const Event event = run_.events[row];
      const Period period = running_period(event);
      if (period.length_ns() == 0) continue;
      const std::uint32_t group = index_of(event.group);
      const auto kind =
          is_lost(event) ? ScheduleChange::Kind::lost_task : ScheduleChange::Kind::task;
      const std::int32_t amount =
          cores ? to_change_amount(Schedule::one_slot * metric_or(run_, row, cores, 1))
                : Schedule::one_slot;
      add(period.start_ns, kind, group, amount);
      add(period.end_ns, kind, group, -amount);
      ++schedule_.groups[group].tasks;

      Submission& submission = submissions_[group];
      submission.time_ns = std::min(submission.time_ns, period.start_ns);
      submission.tasks += is_lost(event) ? 0 : 1;
      const std::int64_t queued_ns = whole_metric(run_, row, queue_time);
      if (queued_ns > 0 && !schedule_.groups[group].is_submitted)
        add_ready(saturated_sum(period.start_ns, -queued_ns), group, 1);
    }
  }

  void add_submissions() {
    for (std::uint32_t group = 0; group < submissions_.size(); ++group) {
      const auto [time_ns, tasks] = submissions_[group];
      if (!schedule_.groups[group].is_submitted) continue;
      add_ready(time_ns, group, to_change_amount(static_cast<double>(tasks)));
    }
  }

  struct Submission {
    std::int64_t time_ns;
    // Lost attempts do not count, because the retry or the copy of a task was not ready from the
    // start.
    std::int64_t tasks = 0;
  };

  // Returns an empty period for an event that fills no slot.
  Period running_period(const Event& event) {
    // A plugin may give a task whose end it never saw a kind of its own.
    const bool is_unfinished = event.status == Status::unfinished && event.group != no_name;
    if (event.repeat || event.kind == ready_task_ || !(analysis_.is_task(event) || is_unfinished))
      return {};
    if (const auto period = period_of(event)) return period->within(whole_run_);
    if (is_unfinished && event.start_ns) return whole_run_.within({*event.start_ns, INT64_MAX});
    schedule_.has_all_tasks = false;
    return {};
  }

  std::uint32_t index_of(Name group) {
    if (numbers_[group] == 0) add_group(group);
    return numbers_[group] - 1;
  }
  [[gnu::noinline]] void add_group(Name group) {
    const auto submitted_ns = run_.group(group).submitted_ns;
    schedule_.groups.push_back({group, submitted_ns.has_value()});
    submissions_.push_back({submitted_ns.value_or(INT64_MAX)});
    numbers_[group] = static_cast<std::uint32_t>(submissions_.size());
  }

  void add(std::int64_t time_ns, ScheduleChange::Kind kind, std::uint32_t group,
           std::int32_t amount) {
    take_(ScheduleChange{time_ns, amount, group, kind});
  }
  void add_ready(std::int64_t time_ns, std::uint32_t group, std::int32_t tasks) {
    add(std::max(time_ns, whole_run_.start_ns), ScheduleChange::Kind::ready, group, tasks);
  }

  const RunAnalysis& analysis_;
  const Run& run_;
  // Such a task may still be in the queue.
  const Name ready_task_ = run_.names.find(well_known::ready_task);
  Period whole_run_;
  Schedule& schedule_;
  Take take_;
  std::vector<Submission> submissions_;  // in the order of Schedule::groups
  // By name: 1 + the index into Schedule::groups, or 0.
  std::vector<std::uint32_t> numbers_ = std::vector<std::uint32_t>(run_.names.size());
};

// Returns the greatest use that lasted for longer than `brief_ns`. With rounded times, two tasks
// that ran one after the other can seem to overlap for a moment.
std::int64_t peak_use(std::span<const ScheduleChange> changes, std::int64_t brief_ns) {
  // Each pair is an amount in use, and the time since which at least that much has been in use.
  std::vector<std::pair<std::int64_t, std::int64_t>> levels;
  std::int64_t used = 0, peak = 0;
  for (const ScheduleChange& change : changes) {
    if (change.is_of_task()) used += change.amount;
    if (used <= peak && levels.empty()) continue;
    const bool is_last_at_its_time =
        &change == &changes.back() || (&change)[1].time_ns != change.time_ns;
    if (!is_last_at_its_time) continue;
    std::int64_t since_ns = change.time_ns;
    for (; !levels.empty() && levels.back().first >= used; levels.pop_back()) {
      since_ns = levels.back().second;
      if (Period{since_ns, change.time_ns}.length_ns() > brief_ns)
        peak = std::max(peak, levels.back().first);
    }
    if (used > peak) levels.emplace_back(used, since_ns);
  }
  return peak;
}

// Fills the schedule, with its changes in order. Sorting millions of them at once would mostly wait
// for memory. So each is first placed in its slice of the run's time, which then fits the cache.
void list_changes(const RunAnalysis& analysis, Period whole_run, Schedule& schedule) {
  constexpr std::size_t events_per_slice = 4096;
  const auto bits = static_cast<int>(std::bit_width(analysis.run.events.size() / events_per_slice));
  const TimeSlices slices(whole_run.start_ns, whole_run.end_ns, bits + 1);
  // A slice has two bins, of which the second takes the starts of tasks. The stable sort then
  // leaves these last among the changes of one time.
  const auto bin_of = [slices](const ScheduleChange& change) {
    return 2 * slices.slice_of(change.time_ns) + (change.starts_task() ? 1 : 0);
  };
  std::vector<std::size_t> bin_starts(2 * slices.count() + 1);
  const auto count = [=, counts = std::span(bin_starts).subspan(1)](const ScheduleChange& change) {
    ++counts[bin_of(change)];
  };
  ScheduleBuilder(analysis, whole_run, schedule, count).build();
  std::partial_sum(bin_starts.begin(), bin_starts.end(), bin_starts.begin());

  const std::span<ScheduleChange> changes = schedule.changes.append_unset(bin_starts.back());
  std::vector<std::size_t> next_places = bin_starts;
  const auto place = [=, places = std::span(next_places)](const ScheduleChange& change) {
    write_scattered(changes, places[bin_of(change)]++, change);
  };
  ScheduleBuilder(analysis, whole_run, schedule, place).build();

  parallel_for(slices.count(), analysis.threads, [&](std::size_t slice) {
    const std::size_t first = bin_starts[2 * slice], end = bin_starts[2 * slice + 2];
    stable_sort_by_time(changes.subspan(first, end - first),
                        [](const ScheduleChange& change) { return change.time_ns; });
  });
}

}  // namespace

Schedule::Schedule(const RunAnalysis& analysis, Period whole_run) {
  const auto has_only_totals = [](const TaskGroup& group) { return !group.totals.start_ns; };
  has_all_tasks =
      analysis.run.info.complete && std::ranges::none_of(analysis.task_groups(), has_only_totals);
  list_changes(analysis, whole_run, *this);
  constexpr std::int64_t longest_rounding_ns = 2'000'000'000;
  const std::int64_t brief_ns = std::min(longest_rounding_ns, whole_run.length_ns() / 1000);
  if (!records_slots) assumed_capacity = peak_use(changes.all(), brief_ns);
}

}  // namespace analyzer
