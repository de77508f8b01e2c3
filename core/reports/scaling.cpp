// The report `scaling` replays the recorded tasks on other numbers of slots. Each task takes as
// long as it did. Each group waits for the same predecessors, and then for the same pause. Free
// slots go to the group that was submitted first. If the input does not say when a group was
// submitted, it is taken to have waited for as long as all slots were busy before its first task.
//
// The replay is a simple model, and errs in two known ways. It holds all slots from start to end,
// so a run whose slots came and went replays faster than it ran. And its tasks never compete for a
// disk or a network, so it is too hopeful about more slots where they would. The row for the
// recorded number of slots shows how close it comes, and `./dev bench scaling` tests it on real
// jobs.
#include "reports/scaling.hpp"

#include <queue>
#include <set>
#include <unordered_map>

#include "base/human_units.hpp"
#include "base/parallel.hpp"
#include "reports/price.hpp"
#include "reports/timeline.hpp"

namespace analyzer {

struct ReplayTask : Period {
  bool is_cold = false;  // no task of the run had ended on its resource
  double size = 0;       // the amount of data that it read
  double warm_ns = 0;    // its length without warming up
};

// The tasks of one group, which the replay submits together.
struct Batch {
  Name name = no_name;
  std::vector<ReplayTask> tasks;  // in the order in which they started
  Period period;                  // from its submission to its last task's end
  std::size_t awaited = 0;        // the number of batches that it waits for
  double pause_ns = 0;            // from the end of the last of them until its tasks can start
  double warm_up_ns = 0;          // the extra time that the first task on each slot takes
  std::vector<std::size_t> followers;
};

namespace {

// Returns how far the start of a slot's next task may lie from the logged end of this one.
std::int64_t handover_ns(Period task) { return task.length_ns() / 10; }

// The first tasks of a process also load its code. This separates that time from their work, since
// the number of tasks that pay it depends on the number of slots.
void separate_warm_up(Batch& batch) {
  std::vector<double> cold, warm, cold_sizes, warm_sizes;
  for (const ReplayTask& task : batch.tasks) {
    (task.is_cold ? cold : warm).push_back(task.warm_ns);
    (task.is_cold ? cold_sizes : warm_sizes).push_back(task.size);
  }
  if (cold.size() < 2 || warm.size() < 2) return;
  // Schedulers often start the largest tasks first, and size must not be mistaken for warm-up.
  constexpr double similar_size_ratio = 1.2;
  if (median_of(cold_sizes) > median_of(warm_sizes) * similar_size_ratio) return;
  // The tasks' work differs too, so count only the excess of the quickest cold task.
  batch.warm_up_ns = std::clamp(std::ranges::min(cold) - median_of(warm), 0.0, longest_warm_up_ns);
  for (ReplayTask& task : batch.tasks) task.warm_ns -= task.is_cold ? batch.warm_up_ns : 0;
}

// Returns the periods in which no slot was free.
std::vector<Period> full_periods(const Run& run, const std::vector<Batch>& batches) {
  std::vector<std::pair<std::int64_t, std::int64_t>> changes;  // a time, and slots that become free
  for (const auto& [period, slots] :
       resource_loads(run, [](const Resource& each) { return to_double(each.slots); })) {
    changes.insert(changes.end(), {{period.start_ns, round_to_int64(slots)},
                                   {period.end_ns, -round_to_int64(slots)}});
  }
  for (const Batch& batch : batches) {
    for (const ReplayTask& task : batch.tasks) {
      const std::int64_t free_ns = clamp_to_int64(Int128{task.end_ns} + handover_ns(task));
      changes.insert(changes.end(), {{task.start_ns, -1}, {free_ns, 1}});
    }
  }
  std::ranges::sort(changes);
  PeriodUnion full;
  Int128 free_slots = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    free_slots += changes[i].second;
    const Period period{changes[i].first, changes[i + 1].first};
    if (free_slots <= 0 && period.length_ns() > 0) full.add(period);
  }
  return std::move(full).finish();
}

// Returns the ends of the batches that were the only one running when they ended, in order. What
// starts after such a batch is taken to depend on it, as one stage of a job does on the last.
std::vector<std::int64_t> lone_ends_ns(const std::vector<Batch>& batches) {
  std::vector<StepFunction::Load> loads;
  for (const Batch& batch : batches)
    loads.push_back({{batch.tasks.front().start_ns, batch.period.end_ns}, 1});
  const StepFunction running(loads);
  std::vector<std::int64_t> ends_ns;
  for (const Batch& batch : batches) {
    const std::int64_t end_ns = batch.period.end_ns;
    const Period ending{clamp_to_int64(Int128{end_ns} - handover_ns(batch.tasks.back())), end_ns};
    constexpr double rounding = 1e-6;
    if (running.mean(ending) <= 1 + rounding) ends_ns.push_back(end_ns);
  }
  std::ranges::sort(ends_ns);
  return ends_ns;
}

// Moves the start of each batch whose submission is not recorded back over the time in which it
// can have been waiting for a slot. Otherwise the replay would keep that wait on any number of
// slots.
void infer_submissions(const Run& run, std::vector<Batch>& batches) {
  const auto is_recorded = [&](const Batch& each) {
    return run.group(each.name).submitted_ns.has_value();
  };
  if (batches.size() < 2 || std::ranges::all_of(batches, is_recorded)) return;
  const std::vector<Period> full = full_periods(run, batches);
  const std::vector<std::int64_t> barriers_ns = lone_ends_ns(batches);
  std::unordered_map<Name, std::int64_t> ends_ns;
  for (const Batch& batch : batches) ends_ns[batch.name] = batch.period.end_ns;
  for (Batch& batch : batches) {
    const std::int64_t first_ns = batch.period.start_ns;
    const auto wait = std::ranges::lower_bound(full, first_ns, {}, &Period::end_ns);
    if (is_recorded(batch) || wait == full.end() || wait->start_ns >= first_ns) continue;
    std::int64_t submitted_ns = wait->start_ns;
    const auto next_barrier = std::ranges::upper_bound(barriers_ns, first_ns);
    if (next_barrier != barriers_ns.begin())
      submitted_ns = std::max(submitted_ns, *std::prev(next_barrier));
    for (const Name input : run.group(batch.name).inputs) {
      if (const auto end = ends_ns.find(input); end != ends_ns.end())
        submitted_ns = std::max(submitted_ns, end->second);
    }
    batch.period.start_ns = std::min(submitted_ns, first_ns);
  }
}

// Returns a batch for each group, in order of submission.
std::vector<Batch> batches_of(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::vector<std::int64_t> first_ends_ns(run.names.size(), INT64_MAX);
  for_each_timed_task(analysis, [&](const Event& task, Period period, std::size_t) {
    first_ends_ns[task.resource] = std::min(first_ends_ns[task.resource], period.end_ns);
  });
  std::unordered_map<Name, std::vector<ReplayTask>> by_group;
  const auto bytes = run.known_metric(well_known::bytes_read);
  const auto records = run.known_metric(well_known::records_read);
  for_each_timed_task(analysis, [&](const Event& task, Period period, std::size_t row) {
    const double size = metric_or(run, row, bytes, 0) + metric_or(run, row, records, 0);
    // A slot is often reused just before its last task's end is logged.
    const bool is_cold =
        Int128{period.start_ns} + handover_ns(period) <= first_ends_ns[task.resource];
    by_group[task.group].push_back(
        {period, is_cold, size, static_cast<double>(period.length_ns())});
  });
  std::vector<Batch> batches;
  for (auto& [name, tasks] : by_group) {
    std::ranges::stable_sort(tasks, {}, &Period::start_ns);
    const Period period{
        std::min(tasks.front().start_ns, run.group(name).submitted_ns.value_or(INT64_MAX)),
        std::ranges::max(tasks, {}, &Period::end_ns).end_ns};
    separate_warm_up(batches.emplace_back(Batch{name, std::move(tasks), period}));
  }
  infer_submissions(run, batches);
  std::ranges::sort(batches, {}, [&](const Batch& each) {
    // Batches with an inferred submission keep the order in which they got their first slots.
    const std::int64_t turn_ns =
        run.group(each.name).submitted_ns ? 0 : each.tasks.front().start_ns;
    return std::tuple(each.period.start_ns, turn_ns, each.period.end_ns, run.names.text(each.name));
  });
  return batches;
}

}  // namespace

// Works out which batches each batch waits for. If the last batch to end before it was one of its
// inputs, it waits only for its inputs. Otherwise the program started it for reasons that no log
// records, so it also waits for that last batch, and for all that ended with no follower.
class ReplayPlan {
 public:
  ReplayPlan(const RunAnalysis& analysis, Period whole_run) : batches(batches_of(analysis)) {
    std::vector<std::size_t> by_end;
    PeriodUnion coverage;
    for (const Batch& batch : batches) {
      by_end.push_back(numbers_[batch.name] = by_end.size());
      coverage.add({batch.tasks.front().start_ns, batch.period.end_ns});
    }
    const std::vector<Period> busy = std::move(coverage).finish();
    std::ranges::sort(by_end, {}, [&](std::size_t i) { return end_of(i); });

    auto ended = by_end.begin();
    for (std::size_t i = 0; i < by_end.size(); ++i) {
      for (; ended != by_end.end() && has_ended_before(*ended, i); ++ended) note_end(*ended);
      follow_predecessors(i, analysis.run.group(batches[i].name).inputs);
      const std::int64_t free_ns = last_ended_ ? end_of(*last_ended_).first : whole_run.start_ns;
      // While other batches ran, this one waited for a slot. The replay works out that wait.
      const Period launch{batches[i].period.start_ns, batches[i].tasks.front().start_ns};
      batches[i].pause_ns = static_cast<double>(Period{free_ns, launch.start_ns}.length_ns()) +
                            static_cast<double>(launch.length_ns() - covered_ns(busy, launch));
    }
    ending_ns = static_cast<double>(Period{busy.back().end_ns, whole_run.end_ns}.length_ns());
  }

  std::vector<Batch> batches;
  double ending_ns = 0;  // after the last task

 private:
  // The batch's index breaks ties, so that a batch of length 0 cannot follow itself.
  std::pair<std::int64_t, std::size_t> end_of(std::size_t i) const {
    return {batches[i].period.end_ns, i};
  }
  bool has_ended_before(std::size_t earlier, std::size_t later) const {
    return end_of(earlier) < std::pair(batches[later].period.start_ns, later);
  }

  void note_end(std::size_t number) {
    // Batches that were submitted with no end between them share one barrier.
    if (std::exchange(barrier_, std::nullopt)) unfollowed_.clear();
    unfollowed_.insert(number);
    last_ended_ = number;
  }

  void follow_predecessors(std::size_t follower, const std::vector<Name>& input_names) {
    std::set<std::size_t> followed;
    for (const Name name : input_names) {
      const auto input = numbers_.find(name);
      if (input != numbers_.end() && has_ended_before(input->second, follower))
        followed.insert(input->second);
    }
    if (last_ended_ && followed.contains(*last_ended_)) {
      for (const std::size_t input : followed) unfollowed_.erase(input);
    } else if (last_ended_) {
      if (!barrier_) {
        unfollowed_.insert(*last_ended_);
        barrier_ = batches.size();
        batches.push_back({.awaited = unfollowed_.size()});
        for (const std::size_t each : unfollowed_) batches[each].followers.push_back(*barrier_);
      }
      followed.insert(*barrier_);
    }
    for (const std::size_t each : followed) batches[each].followers.push_back(follower);
    batches[follower].awaited = followed.size();
  }

  std::unordered_map<Name, std::size_t> numbers_;
  std::optional<std::size_t> last_ended_;
  std::set<std::size_t> unfollowed_;
  // An empty batch that waits for all of unfollowed_, so that its followers need only one link.
  std::optional<std::size_t> barrier_;
};

namespace {

class Replay {
 public:
  Replay(const ReplayPlan& schedule, std::int64_t slots)
      : schedule_(schedule), slots_(slots), free_slots_(slots) {
    for (const Batch& batch : schedule.batches) states_.push_back({batch.awaited});
  }

  ReplayTimes run() && {
    for (std::size_t i = 0; i < states_.size(); ++i) {
      if (schedule_.batches[i].awaited == 0) make_ready(i);
    }
    while (!queue_.empty()) {
      const auto [time_ns, is_task_end, number] = queue_.top();
      queue_.pop();
      now_ns_ = time_ns;
      if (is_task_end) {
        end_task(number);
      } else {
        ready_.insert(number);
      }
      start_tasks();
    }
    return {now_ns_ + schedule_.ending_ns, work_ns_};
  }

 private:
  struct State {
    std::size_t awaited, started = 0, ended = 0;
  };
  // The time, whether a task ends (or else the batch becomes ready), and the batch's index.
  using Entry = std::tuple<double, bool, std::size_t>;

  void make_ready(std::size_t number) {
    if (schedule_.batches[number].tasks.empty()) return release_followers(number);
    queue_.emplace(now_ns_ + schedule_.batches[number].pause_ns, false, number);
  }

  void end_task(std::size_t number) {
    ++free_slots_;
    if (++states_[number].ended == schedule_.batches[number].tasks.size())
      release_followers(number);
  }

  void release_followers(std::size_t number) {
    for (const std::size_t each : schedule_.batches[number].followers) {
      if (--states_[each].awaited == 0) make_ready(each);
    }
  }

  void start_tasks() {
    for (; free_slots_ > 0 && !ready_.empty(); --free_slots_) {
      const std::size_t number = *ready_.begin();
      const Batch& batch = schedule_.batches[number];
      std::size_t& started = states_[number].started;
      const double warm_up_ns = std::cmp_less(started, slots_) ? batch.warm_up_ns : 0;
      const double length_ns = warm_up_ns + batch.tasks[started++].warm_ns;
      work_ns_ += length_ns;
      queue_.emplace(now_ns_ + length_ns, true, number);
      if (started == batch.tasks.size()) ready_.erase(ready_.begin());
    }
  }

  const ReplayPlan& schedule_;
  std::int64_t slots_;
  std::int64_t free_slots_;
  std::vector<State> states_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::set<std::size_t> ready_;
  double now_ns_ = 0;
  double work_ns_ = 0;
};

// Returns distinct numbers in ascending order.
std::vector<std::int64_t> slots_to_try(const ReportOptions& options, double recorded) {
  std::vector<std::int64_t> slots = options.slots;
  if (slots.empty()) {
    for (const double factor : {0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0})
      slots.push_back(std::max<std::int64_t>(1, round_to_int64(recorded * factor)));
  }
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

}  // namespace

Replayer::Replayer(const RunAnalysis& analysis)
    : plan_(std::make_shared<ReplayPlan>(analysis, period_of(analysis.extent()))) {}

ReplayTimes Replayer::replay(std::int64_t slots) const { return Replay(*plan_, slots).run(); }

Table scaling_report(RunAnalysis& analysis) {
  const Extent extent = analysis.extent();
  const Replayer replayer(analysis);
  const double recorded = held_slots(analysis.run).peak();

  TableBuilder table = start_report("scaling", analysis.options.price);
  const std::vector<std::int64_t> tried = slots_to_try(analysis.options, recorded);
  std::vector<ReplayTimes> replays(tried.size());
  parallel_for(tried.size(), analysis.threads,
               [&](std::size_t i) { replays[i] = replayer.replay(tried[i]); });
  for (std::size_t i = 0; i < tried.size(); ++i) {
    const std::int64_t slots = tried[i];
    const auto [wall_ns, work_ns] = replays[i];
    const double held_ns = wall_ns * static_cast<double>(slots);
    table.add(
        {slots, round_to_int64(wall_ns), held_ns / ns_per_hour, work_ns / held_ns,
         ratio(round_to_int64(wall_ns), extent.wall_ns), slots == round_to_int64(recorded)},
        price_of(analysis.options, round_to_int64(held_ns * cores_per_task(analysis.all_tasks()))));
  }
  return std::move(table).finish();
}

}  // namespace analyzer
