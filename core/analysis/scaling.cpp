// Replays the recorded tasks on other numbers of slots. Each task takes as long as it did, and each
// group follows what it followed, after the same pause. Free slots go to the group submitted first.
#include <queue>
#include <set>
#include <unordered_map>

#include "timeline.hpp"

namespace analyzer {
namespace {

struct Batch {
  Name name = no_name;
  std::vector<Period> tasks;  // in the order in which they started
  Period period;              // from its submission to its last task's end
  std::size_t awaited = 0;    // how many things it follows
  double pause_ns = 0;        // from the last of those until its tasks can start
  std::vector<std::size_t> followers;
};

// In the order of their submission.
std::vector<Batch> batches_of(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::unordered_map<Name, std::vector<Period>> by_group;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    const auto period = analysis.is_task(event) ? period_of(event) : std::nullopt;
    if (period) by_group[event.group].push_back(*period);
  }
  std::vector<Batch> batches;
  for (auto& [name, tasks] : by_group) {
    std::ranges::stable_sort(tasks, {}, &Period::start_ns);
    const Period period{
        std::min(tasks.front().start_ns, run.group(name).submitted_ns.value_or(INT64_MAX)),
        std::ranges::max(tasks, {}, &Period::end_ns).end_ns};
    batches.push_back({name, std::move(tasks), period});
  }
  std::ranges::sort(batches, {}, [&](const Batch& each) {
    return std::tuple(each.period.start_ns, each.period.end_ns, run.names.text(each.name));
  });
  return batches;
}

// What each batch follows. One that the end of an input set off follows its inputs. Any other was
// set off by the program, for reasons that no log has, so it follows all that had ended by then.
struct Schedule {
  Schedule(const RunAnalysis& analysis, Period whole_run)
      : batches(batches_of(analysis)), after_first(batches.size() + 1) {
    std::vector<std::size_t> by_end;
    Coverage coverage;
    for (const Batch& batch : batches) {
      by_end.push_back(numbers[batch.name] = by_end.size());
      coverage.add({batch.tasks.front().start_ns, batch.period.end_ns});
    }
    const std::vector<Period> busy = std::move(coverage).finish();
    // With its number as a part of each time, no batch of length 0 can follow itself.
    const auto end_of = [&](std::size_t i) { return std::pair(batches[i].period.end_ns, i); };
    std::ranges::sort(by_end, {}, end_of);
    end_order = by_end;

    for (std::size_t i = 0; i < batches.size(); ++i) {
      Batch& batch = batches[i];
      const std::size_t ended =
          std::ranges::lower_bound(by_end, std::pair(batch.period.start_ns, i), {}, end_of) -
          by_end.begin();
      const std::int64_t free_ns =
          ended == 0 ? whole_run.start_ns : end_of(by_end[ended - 1]).first;
      const std::vector<Name>& inputs = analysis.run.group(batch.name).inputs;
      if (ended > 0 && std::ranges::count(inputs, batches[by_end[ended - 1]].name) > 0) {
        follow_inputs(i, inputs);
      } else {
        after_first[ended].push_back(i);
        batch.awaited = 1;
      }
      // While others ran it waited for a slot, which is for the replay to work out.
      const Period launch{batch.period.start_ns, batch.tasks.front().start_ns};
      batch.pause_ns = static_cast<double>(Period{free_ns, launch.start_ns}.length_ns()) +
                       static_cast<double>(launch.length_ns() - covered_ns(busy, launch));
    }
    ending_ns = static_cast<double>(Period{busy.back().end_ns, whole_run.end_ns}.length_ns());
  }

  void follow_inputs(std::size_t follower, const std::vector<Name>& inputs) {
    for (const Name name : inputs) {
      const auto input = numbers.find(name);
      if (input == numbers.end() || input->second >= follower) continue;
      if (batches[input->second].period.end_ns > batches[follower].period.start_ns) continue;
      batches[input->second].followers.push_back(follower);
      ++batches[follower].awaited;
    }
  }

  std::vector<Batch> batches;
  std::unordered_map<Name, std::size_t> numbers;
  std::vector<std::size_t> end_order;
  std::vector<std::vector<std::size_t>> after_first;  // by n: who follows the first n of that order
  double ending_ns = 0;                               // after the last task
};

class Replay {
 public:
  Replay(const Schedule& schedule, std::int64_t slots) : schedule_(schedule), free_slots_(slots) {
    for (const Batch& batch : schedule.batches) states_.push_back({batch.awaited});
  }

  double wall_ns() && {
    release(schedule_.after_first[0]);
    while (!agenda_.empty()) {
      const auto [time_ns, is_task_end, number] = agenda_.top();
      agenda_.pop();
      now_ns_ = time_ns;
      is_task_end ? end_task(number) : void(ready_.insert(number));
      start_tasks();
    }
    return now_ns_ + schedule_.ending_ns;
  }

 private:
  struct State {
    std::size_t awaited, started = 0, ended = 0;
  };
  // At a time, a task of a batch ends, or else the batch becomes ready.
  using Entry = std::tuple<double, bool, std::size_t>;

  bool is_done(std::size_t number) const {
    return states_[number].ended == schedule_.batches[number].tasks.size();
  }

  void release(const std::vector<std::size_t>& followers) {
    for (const std::size_t each : followers) {
      if (--states_[each].awaited > 0) continue;
      agenda_.emplace(now_ns_ + schedule_.batches[each].pause_ns, false, each);
    }
  }

  void end_task(std::size_t number) {
    ++free_slots_;
    ++states_[number].ended;
    if (!is_done(number)) return;
    release(schedule_.batches[number].followers);
    while (first_done_ < states_.size() && is_done(schedule_.end_order[first_done_])) {
      release(schedule_.after_first[++first_done_]);
    }
  }

  void start_tasks() {
    for (; free_slots_ > 0 && !ready_.empty(); --free_slots_) {
      const std::size_t number = *ready_.begin();
      const std::vector<Period>& tasks = schedule_.batches[number].tasks;
      const auto length_ns = static_cast<double>(tasks[states_[number].started++].length_ns());
      agenda_.emplace(now_ns_ + length_ns, true, number);
      if (states_[number].started == tasks.size()) ready_.erase(ready_.begin());
    }
  }

  const Schedule& schedule_;
  std::int64_t free_slots_;
  std::vector<State> states_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> agenda_;
  std::set<std::size_t> ready_;
  std::size_t first_done_ = 0;
  double now_ns_ = 0;
};

std::set<std::int64_t> slots_to_try(const ReportOptions& options, double recorded) {
  if (!options.slots.empty()) return {options.slots.begin(), options.slots.end()};
  std::set<std::int64_t> slots;
  for (const double factor : {0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0}) {
    slots.insert(std::max<std::int64_t>(1, whole(recorded * factor)));
  }
  return slots;
}

}  // namespace

TableBuilder scaling_report(RunAnalysis& analysis) {
  constexpr double ns_per_hour = 3600e9;
  const Extent extent = analysis.extent();
  const Schedule schedule(
      analysis, {saturated(*extent.start_ns), saturated(*extent.start_ns + *extent.wall_ns)});
  double work_ns = 0;
  for (const Batch& batch : schedule.batches) {
    for (const Period task : batch.tasks) work_ns += static_cast<double>(task.length_ns());
  }
  const double recorded = held_slots(analysis.run).peak();

  TableBuilder table({count_column("slots"),
                      time_column("wall_ns"),
                      {"slot_hours", Type::real},
                      ratio_column("utilization"),
                      ratio_column("of_recorded_wall"),
                      {"as_run", Type::boolean}});
  for (const std::int64_t slots : slots_to_try(analysis.options, recorded)) {
    const double wall_ns = Replay(schedule, slots).wall_ns();
    const double held_ns = wall_ns * static_cast<double>(slots);
    table.add({slots, whole(wall_ns), held_ns / ns_per_hour, work_ns / held_ns,
               ratio(whole(wall_ns), extent.wall_ns), slots == whole(recorded)});
  }
  return table;
}

}  // namespace analyzer
