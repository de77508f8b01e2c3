// idle: resources are held while nothing runs, or while too little does.
#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// Every program takes a while to start, and to plan its next step.
constexpr std::int64_t start_up_ns = 10'000'000'000;
constexpr std::int64_t planning_ns = 250'000'000;
// Shorter tasks cannot be split to any gain, and leave slots empty while they are handed out.
constexpr double least_divisible_task_ns = 2e9;
constexpr double most_idle_use = 0.5;
// Of a group's time, in tasks that ended well.
constexpr double least_sound_share = 0.95;

struct Gap {
  Period period;
  std::int64_t allowed_ns;

  Period excess() const { return {saturated(Wide{period.start_ns} + allowed_ns), period.end_ns}; }
};

// Those that are longer than is usual, while anything was held.
std::vector<Gap> gaps_of(const Extent& extent, const Level& held, const std::vector<Period>& busy) {
  std::vector<Gap> gaps;
  // Without lifetimes, only between two tasks is it sure that anything was held.
  if (held.peak() > 0) {
    gaps = {{{saturated(*extent.start_ns), busy.front().start_ns}, start_up_ns},
            {{busy.back().end_ns, saturated(*extent.start_ns + *extent.wall_ns)}, planning_ns}};
  }
  for (std::size_t i = 1; i < busy.size(); ++i) {
    gaps.push_back({{busy[i - 1].end_ns, busy[i].start_ns}, planning_ns});
  }
  std::erase_if(gaps, [&](const Gap& gap) {
    return gap.excess().length_ns() == 0 || (held.peak() > 0 && held.area(gap.excess()) == 0);
  });
  return gaps;
}

std::optional<Finding> of_gaps(const Subject& subject, const Level& held,
                               const std::vector<Period>& busy) {
  const Extent extent = subject.analysis.extent();
  const std::vector<Gap> gaps = gaps_of(extent, held, busy);
  if (gaps.empty()) return {};
  // Slots that were given back cost nothing, and those that were held only briefly count little.
  const double usually_held =
      held.mean({saturated(*extent.start_ns), saturated(*extent.start_ns + *extent.wall_ns)});
  double cost_ns = 0, idle_ns = 0, slot_ns = 0;
  Period longest;
  for (const Gap& gap : gaps) {
    idle_ns += static_cast<double>(gap.period.length_ns());
    slot_ns += held.area(gap.period);
    const double weight =
        usually_held > 0 ? std::min(1.0, held.mean(gap.excess()) / usually_held) : 1;
    cost_ns += weight * static_cast<double>(gap.excess().length_ns());
    if (gap.period.length_ns() > longest.length_ns()) longest = gap.period;
  }

  Finding finding = subject.finding(no_name, cost_ns);
  finding.message = "No task ran for " + human_duration(idle_ns);
  finding.evidence = {{"cause", "gaps"},
                      {"gaps", std::ssize(gaps)},
                      {"idle_ns", whole(idle_ns)},
                      {"longest_ns", longest.length_ns()},
                      {"longest_start_ns", longest.start_ns}};
  if (subject.slots > 0) {
    finding.message += ", which left " + human_duration(slot_ns) + " of slot time unused";
    finding.evidence.push_back({"idle_slot_ns", whole(slot_ns)});
  }
  const double offset_ns = real_of(longest.start_ns - *extent.start_ns);
  finding.message += fmt::format(
      ". {} {}.",
      gaps.size() == 1
          ? "The gap"
          : fmt::format("The longest of {} lasted {} and", counted(std::ssize(gaps), "gap"),
                        human_duration(static_cast<double>(longest.length_ns()))),
      offset_ns == 0 ? "came before the first task"
                     : "began " + human_duration(offset_ns) + " into the run");
  finding.advice =
      "See in --report=critical_path what each gap precedes. Shorten what the program does there, "
      "or release the resources meanwhile.";
  return finding;
}

struct Capacity {
  const Level& held;
  const std::vector<Period>& busy;
  Level tasks;  // of the groups that are open
};

std::optional<Finding> of_empty_slots(const Subject& subject, const Capacity& capacity,
                                      const Cohort& cohort) {
  const TaskGroup& group = *cohort.group;
  const auto span = period_of(group.tally);
  if (!span || cohort.median_ns < least_divisible_task_ns) return {};
  const double slots = capacity.held.mean(*span);
  const auto busy_ns = static_cast<double>(covered_ns(capacity.busy, *span));
  const double running = busy_ns > 0 ? subject.running().area(*span) / busy_ns : slots;
  if (running > slots * most_idle_use || slots < 2) return {};

  // Its gaps are those of the other finding.
  const double busy_share = busy_ns / static_cast<double>(span->length_ns());
  Finding finding =
      subject.finding(group.name, subject.wall_part_ns(group) * busy_share * (1 - running / slots));
  const std::int64_t tasks = saturated(*group.tally.count);
  const bool too_few = capacity.tasks.mean(*span) < slots;
  // With hardly more tasks than slots, the last wave is thin whatever is done.
  if (!too_few && static_cast<double>(tasks) < 4 * slots) return {};
  const std::string held = counted(whole(slots), subject.slots > 0 ? "slot" : "resource");
  const std::string lasted = human_duration(static_cast<double>(span->length_ns()));
  finding.message = too_few ? fmt::format("It had only {} for {}, and took {}.",
                                          counted(tasks, "task"), held, lasted)
                            : fmt::format("It had {}, yet only {:.1f} ran at once on {}, over {}.",
                                          counted(tasks, "task"), running, held, lasted);
  finding.evidence = {{"cause", too_few ? "too_few_tasks" : "starved"},
                      {"tasks", tasks},
                      {"slots", whole(slots)},
                      {"running", rounded(running)},
                      {"span_ns", span->length_ns()}};
  finding.advice = too_few ? fmt::format("Split its work into at least {}, or hold less.",
                                         counted(whole(slots), "task"))
                           : "Find what keeps tasks from being handed out, or hold less.";
  return finding;
}

}  // namespace

std::vector<Period> busy_periods(const RunAnalysis& analysis) {
  if (!why_no_timeline(analysis.run).empty()) return {};
  const Events& events = analysis.run.events;
  Coverage coverage(planning_ns);
  for (std::size_t row = 0; row < events.size(); ++row) {
    const Event event = events[row];
    // Work of any kind counts, but not a process that only holds the tasks.
    if (!analysis.is_task(event) && event.group == no_name) continue;
    // One that never ended ran for all that is known.
    if (event.status == Status::unfinished && event.start_ns && !event.duration_ns) {
      coverage.add({*event.start_ns, INT64_MAX});
    } else if (const auto period = period_of(event)) {
      coverage.add(*period);
    }
  }
  return std::move(coverage).finish();
}

Findings find_idle(Subject& subject) {
  if (!subject.has_timeline) return {};
  const Level held = held_slots(subject.run, 1);
  const std::vector<Period>& busy = subject.busy;
  Findings findings;
  if (auto gaps = of_gaps(subject, held, busy)) findings.push_back(std::move(*gaps));

  std::vector<Level::Load> open_groups;
  for (const TaskGroup& group : subject.analysis.task_groups()) {
    if (const auto span = period_of(group.tally)) {
      open_groups.push_back({*span, real_of(group.tally.count)});
    }
  }
  const Capacity capacity{held, busy, Level(open_groups)};
  for (const Cohort& cohort : subject.cohorts.all()) {
    // Slots also stand empty behind a straggler or a retry, and beside tasks that never ended.
    const Name name = cohort.group->name;
    if (subject.explained_groups.contains(name) ||
        cohort.total_ns < real_of(cohort.group->tally.total_ns) * least_sound_share ||
        subject.run.group(name).status != Status::ok) {
      continue;
    }
    if (auto finding = of_empty_slots(subject, capacity, cohort)) {
      findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

}  // namespace analyzer
