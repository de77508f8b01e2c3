// tiny_tasks: a group's tasks are so short that starting and ending them outweighs their work.
#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// Where the overhead is recorded. Beside longer tasks, as much of it is a queue or a slow start.
constexpr std::size_t least_measured_tasks = 100;
constexpr double longest_measured_task_ns = 1e9;
// Where it is not, or it hides in the work: no scheduler hands out so many so quickly for nothing.
constexpr std::size_t least_unmeasured_tasks = 1000;
constexpr double longest_unmeasured_task_ns = 50e6;

struct Overhead {
  double within_ns = 0;  // the tasks' durations
  double before_ns = 0;
};

Overhead overhead_of(const RuleContext& context, const Cohort& cohort) {
  const auto sum = [&](std::optional<MetricId> metric) {
    double total_ns = 0;
    if (!metric) return total_ns;
    for (const Sample& task : cohort.tasks) total_ns += context.cohorts.figure(task.row, *metric);
    return total_ns;
  };
  const Run& run = context.run;
  const auto all_within = run.known_metric(well_known::overhead_time);
  Overhead overhead{sum(all_within ? all_within : run.known_metric(well_known::setup_time)),
                    sum(run.known_metric(well_known::queue_time))};
  // A longer wait is one for a free slot, which larger tasks would have too.
  if (overhead.before_ns > longest_measured_task_ns * static_cast<double>(cohort.tasks.size())) {
    overhead.before_ns = 0;
  }
  overhead.within_ns = std::clamp(overhead.within_ns, 0.0, cohort.total_ns);
  return overhead;
}

// A task that got no record spends all its time on starting and ending, whatever its timers say.
// Where no task of the group got one, the group makes its own data.
double time_in_empty_tasks(const RuleContext& context, const Cohort& cohort) {
  const auto records = context.run.known_metric(well_known::records_read);
  double empty_ns = 0;
  bool any_has_records = false;
  for (const Sample& task : cohort.tasks) {
    const auto count = records ? number_of(context.run.measure(task.row, *records)) : std::nullopt;
    any_has_records = any_has_records || count > 0;
    if (count == 0) empty_ns += task.duration_ns;
  }
  return any_has_records ? empty_ns : 0;
}

double time_in_short_tasks(const Cohort& cohort) {
  double total_ns = 0;
  for (const Sample& task : cohort.tasks) {
    if (task.duration_ns <= 2 * longest_unmeasured_task_ns) total_ns += task.duration_ns;
  }
  return total_ns;
}

// Any other may be a straggler.
bool is_tiny(const RuleContext& context, const Sample& task) {
  if (task.duration_ns <= longest_measured_task_ns) return true;
  const auto overhead = context.run.known_metric(well_known::overhead_time);
  return overhead && context.cohorts.figure(task.row, *overhead) > task.duration_ns / 2;
}

// The time that a group lost to the number of its tasks, and how that shows.
struct Waste {
  std::string cause;
  double lost_ns;
  double work_ns;
  std::string explanation;
};

// None unless it is most of `all_ns`.
std::optional<Waste> waste_of(const RuleContext& context, const Cohort& cohort, double overhead_ns,
                              double all_ns) {
  const auto share = [&](double part_ns) { return ", and " + human_percent(part_ns / all_ns); };
  if (overhead_ns > all_ns / 2) {
    return Waste{"measured_overhead", overhead_ns, all_ns - overhead_ns,
                 share(overhead_ns) + " of their time was overhead."};
  }
  if (cohort.tasks.size() >= least_unmeasured_tasks &&
      cohort.median_ns <= longest_unmeasured_task_ns) {
    if (const double short_ns = time_in_short_tasks(cohort); short_ns > all_ns / 2) {
      return Waste{"short_tasks", short_ns, cohort.total_ns,
                   ", which is about what it costs to hand one out."};
    }
  }
  const double empty_ns = time_in_empty_tasks(context, cohort);
  if (empty_ns <= all_ns / 2) return std::nullopt;
  return Waste{"empty_tasks", empty_ns, all_ns - empty_ns,
               share(empty_ns) + " of their time went to tasks that read no record."};
}

std::optional<Finding> of_tiny_tasks(const RuleContext& context, const Cohort& cohort) {
  if (cohort.tasks.size() < least_measured_tasks || cohort.median_ns > longest_measured_task_ns)
    return {};
  const auto [within_ns, before_ns] = overhead_of(context, cohort);
  const double all_ns = cohort.total_ns + before_ns;
  const auto waste = waste_of(context, cohort, within_ns + before_ns, all_ns);
  if (!waste) return {};
  const auto& [cause, lost_ns, work_ns, explanation] = *waste;

  // Overhead that lies between the tasks leaves no trace in them, so it is of the time that they
  // span.
  Period short_span{INT64_MAX, INT64_MIN};
  for (const Sample& task : cohort.tasks) {
    if (task.start_ns == Sample::no_start || !is_tiny(context, task)) continue;
    short_span = {std::min(short_span.start_ns, task.start_ns),
                  std::max(short_span.end_ns, task.end_ns())};
  }
  const double wall_ns = context.has_timeline && short_span.length_ns() > 0
                             ? context.wall_part_ns(*cohort.group, short_span)
                             : context.wall_part_ns(*cohort.group);
  Finding finding = context.finding(cohort.group->name, wall_ns * lost_ns / all_ns);
  // Tasks of a second, but no fewer than ran at once.
  const auto span = period_of(cohort.group->tally);
  const double at_once = span && context.has_timeline ? context.running().mean(*span) : 1;
  const std::int64_t suggested = round_to_int64(std::max({work_ns / 1e9, 2 * at_once, 1.0}));
  finding.message = fmt::format("Its {} took {} each at the median{}",
                                count_with_noun(std::ssize(cohort.tasks), "task"),
                                human_duration(cohort.median_ns), explanation);
  finding.evidence = {{"cause", cause},
                      {"tasks", std::ssize(cohort.tasks)},
                      {"median_ns", round_to_int64(cohort.median_ns)},
                      {"lost_ns", round_to_int64(lost_ns)},
                      {"suggested_tasks", suggested}};
  finding.advice = "Batch the work into about " + count_with_noun(suggested, "task") + ".";
  return finding;
}

}  // namespace

Findings find_tiny_tasks(RuleContext& context) {
  if (context.run.info.tasks_nest) return {};
  Findings findings;
  for (const Cohort& cohort : context.cohorts.all()) {
    if (context.groups_of_small_files.contains(cohort.group->name)) continue;
    if (auto finding = of_tiny_tasks(context, cohort)) {
      findings.push_back(std::move(*finding));
      context.explained_groups.insert(cohort.group->name);
      for (const Sample& task : cohort.tasks) {
        if (is_tiny(context, task)) context.explained_tasks[task.row] = true;
      }
    }
  }
  return findings;
}

}  // namespace analyzer
