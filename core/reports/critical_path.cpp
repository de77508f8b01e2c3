// The report `critical_path` is the chain of groups and gaps that set the wall time.
//
// The walk starts at the run's end and asks, at the start of each step, what that step had waited
// for. It prefers a recorded input of the step's group that had just ended. Logs record few
// dependencies, so it otherwise goes by timing: it takes what had just ended, or else what was
// still running, or else crosses a gap to whatever ended last. The column `basis` tells the two
// apart.
//
// The steps and gaps add up to the wall time, unless the input states a wall time that is shorter
// than its own tasks.
#include <unordered_map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/time_sort.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

// A pause of up to 1/100 of the run is a hand-over between steps, not a sign of another cause.
constexpr std::int64_t hand_over_divisor = 100;

// A group, from its submission to its last task's end. If a group has no submission time, its tasks
// may be unrelated, so each task is an activity of its own.
struct Activity {
  Name group;
  Period period;
};

struct PathStep {
  std::optional<Name> group;  // nullopt for a gap
  Period period;
  bool feeds_next = false;
};

class PathFinder {
 public:
  PathFinder(const RunAnalysis& analysis, Period whole_run)
      : run_(analysis.run),
        whole_run_(whole_run),
        hand_over_ns_(whole_run.length_ns() / hand_over_divisor) {
    gather(analysis);
    sort_by_time(
        std::span(activities_), [](const Activity& each) { return each.period.end_ns; },
        [&](const Activity& each) {
          return std::pair(each.period.length_ns(), run_.names.text(each.group));
        });
    first_started_.resize(activities_.size());
    for (std::size_t i = activities_.size(); i-- > 0;) {
      const Activity* later = i + 1 < activities_.size() ? first_started_[i + 1] : nullptr;
      const bool is_first = !later || activities_[i].period.start_ns <= later->period.start_ns;
      first_started_[i] = is_first ? &activities_[i] : later;
    }
  }

  // Returns the steps from the last to the first.
  std::vector<PathStep> find() const {
    std::vector<PathStep> steps;
    std::optional<Name> next;
    for (std::int64_t now_ns = whole_run_.end_ns; now_ns > whole_run_.start_ns;) {
      const auto step = step_before(now_ns, next);
      const Period pause{step ? step->period.end_ns : whole_run_.start_ns, now_ns};
      if (step && step->group == next && pause.length_ns() <= hand_over_ns_) {
        steps.back().period.start_ns = step->period.start_ns;
      } else {
        if (pause.length_ns() > 0) steps.push_back({std::nullopt, pause});
        if (!step) break;
        steps.push_back(*step);
      }
      next = step->group;
      now_ns = step->period.start_ns;
    }
    return steps;
  }

  // Returns the time within the step during which some task of its group ran.
  std::int64_t work_ns(const PathStep& step) const {
    return covered_ns(running_.at(*step.group), step.period);
  }

 private:
  void gather(const RunAnalysis& analysis) {
    const auto add = [&](Name group, Period period) {
      period = period.within(whole_run_);
      if (period.length_ns() > 0) activities_.push_back({group, period});
    };
    boost::unordered_flat_map<Name, PeriodUnion> coverages;
    for_each_timed_task(analysis, [&](const Event& task, Period period, std::size_t) {
      coverages[task.group].add(period);
      if (!run_.group(task.group).submitted_ns) add(task.group, period);
    });
    for (auto& [group, coverage] : coverages) {
      const std::vector<Period>& running = running_[group] = std::move(coverage).finish();
      const auto submitted_ns = run_.group(group).submitted_ns;
      if (!submitted_ns) continue;
      const Period period{std::min(*submitted_ns, running.front().start_ns), running.back().end_ns};
      add(group, period);
      submitted_[group] = period;
    }
  }

  // Returns the input of `next` that ended last, if it ended within a hand-over of `now_ns`.
  std::optional<PathStep> input_before(std::int64_t now_ns, Name next) const {
    std::optional<PathStep> last;
    for (const Name input : run_.group(next).inputs) {
      const auto known = submitted_.find(input);
      if (known == submitted_.end()) continue;
      const Period period = known->second.within({whole_run_.start_ns, now_ns});
      if (period.length_ns() > 0 && (!last || period.end_ns > last->period.end_ns)) {
        last = {input, period, true};
      }
    }
    const bool just_now = last && Period{last->period.end_ns, now_ns}.length_ns() <= hand_over_ns_;
    return just_now ? last : std::nullopt;
  }

  // Prefers an input of `next`, then what has just ended, then what was still running, and finally
  // whatever ended last.
  std::optional<PathStep> step_before(std::int64_t now_ns, std::optional<Name> next) const {
    if (const auto input = next ? input_before(now_ns, *next) : std::nullopt) return input;
    const auto end_of = [](const Activity& each) { return each.period.end_ns; };
    const std::size_t later =
        std::ranges::upper_bound(activities_, now_ns, {}, end_of) - activities_.begin();
    const Activity* found = later > 0 ? &activities_[later - 1] : nullptr;
    const bool just_now = found && Period{end_of(*found), now_ns}.length_ns() <= hand_over_ns_;
    if (!just_now && later < activities_.size() &&
        first_started_[later]->period.start_ns < now_ns) {
      found = first_started_[later];
    }
    if (!found) return std::nullopt;
    const std::vector<Name>& inputs = run_.group(next.value_or(no_name)).inputs;
    return PathStep{found->group, found->period.within({whole_run_.start_ns, now_ns}),
                    std::ranges::count(inputs, found->group) > 0};
  }

  const Run& run_;
  Period whole_run_;
  std::int64_t hand_over_ns_;
  std::vector<Activity> activities_;            // sorted by end
  std::vector<const Activity*> first_started_;  // [i] starts first among activities_[i...]
  std::unordered_map<Name, Period> submitted_;
  std::unordered_map<Name, std::vector<Period>> running_;
};

// The wall time of a run that was stopped and resumed leaves out the pauses, so the path does too.
void leave_out_pauses(std::vector<PathStep>& steps, std::int64_t excess_ns) {
  std::vector<Period*> gaps;
  for (PathStep& step : steps) {
    if (!step.group) gaps.push_back(&step.period);
  }
  std::ranges::stable_sort(gaps, std::greater(), &Period::length_ns);
  for (Period* gap : gaps) {
    const std::int64_t cut_ns = std::min(excess_ns, gap->length_ns());
    gap->start_ns += cut_ns;
    excess_ns -= cut_ns;
  }
  std::erase_if(steps, [](const PathStep& step) { return step.period.length_ns() == 0; });
}

}  // namespace

Table critical_path_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const Extent extent = analysis.extent();
  const Period whole_run = recorded_period(analysis);
  const PathFinder finder(analysis, whole_run);
  std::vector<PathStep> steps = finder.find();
  const std::int64_t unplaced_ns = clamp_to_int64(*extent.wall_ns - whole_run.length_ns());
  if (unplaced_ns < 0 && run.info.wall_ns) leave_out_pauses(steps, -unplaced_ns);

  TableBuilder table = start_report("critical_path");
  using namespace std::string_view_literals;
  const auto add_gap = [&](Value start_ns, std::int64_t length_ns) {
    table.add({"gap"sv, {}, {}, start_ns, length_ns, {}, {}, ratio(length_ns, extent.wall_ns), {}});
  };
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const std::int64_t length_ns = step->period.length_ns();
    if (!step->group) {
      add_gap(step->period.start_ns, length_ns);
      continue;
    }
    const std::int64_t work_ns = finder.work_ns(*step);
    table.add({"group"sv, run.names.value(*step->group), run.group_label(*step->group),
               step->period.start_ns, length_ns, length_ns - work_ns, work_ns,
               ratio(length_ns, extent.wall_ns), step->feeds_next ? "dependency"sv : "timing"sv});
  }
  // The input does not say how this time divides between the run's start and its end.
  if (unplaced_ns > 0) add_gap({}, unplaced_ns);
  return std::move(table).finish();
}

}  // namespace analyzer
