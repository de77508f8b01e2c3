// The rule `skew` looks for stragglers: a few tasks that take far longer than the rest of their
// group, and hold it up. The cause says whether the longest of them had more data than the others.
//
// The cost is how much sooner the group would end after the fix. If the data was larger, the work
// is real, and spreading it evenly wins back only the slots that stood empty behind the
// stragglers. Otherwise the excess time is waste, and the slots that it took are won back too.
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "diagnosis/rule_context.hpp"

namespace analyzer {
namespace {

// A smaller group has no reliable median and quartiles.
constexpr std::size_t min_tasks_for_quartiles = 6;
// Of two tasks, neither can be called the usual one.
constexpr std::size_t min_skew_tasks = 3;
// In a group that is too small for quartiles, only the longest task can be a straggler. It must
// take this multiple of the next longest, and delay the run by this share of its wall time.
constexpr double min_lone_straggler_ratio = 4;
constexpr double min_lone_delay_share = 0.25;
// A straggler takes (q3 / q1)^3 times the median, clamped to these two ratios. The bound thus rises
// in a group whose tasks vary anyway: it lies four standard deviations out on a log scale.
constexpr double min_straggler_ratio = 3;
constexpr double max_straggler_ratio = 10;
constexpr double quartile_ratio_power = 3;
// A shorter delay is noise on any machine.
constexpr double min_straggler_excess_ns = 1e9;
// If more than this share of the tasks are slow, they are a second kind of task and not stragglers,
// unless larger data explains them.
constexpr double max_stragglers_share = 0.25;
// Partitions always vary somewhat, so data counts as larger only from this multiple of the median.
constexpr double larger_data_ratio = 2;

std::vector<Overrun> stragglers_of(const RuleContext& context, const Cohort& cohort) {
  const double spread = cohort.q3_ns / std::max(cohort.q1_ns, 1.0);
  const double ratio =
      std::clamp(std::pow(spread, quartile_ratio_power), min_straggler_ratio, max_straggler_ratio);
  // A task of the first wave also loads code, so it may take longer without being a straggler.
  const double warm_up_ns =
      std::clamp(cohort.first_wave_ns - cohort.median_ns, 0.0, longest_warm_up_ns);
  const double threshold_ns =
      std::max(cohort.median_ns * min_straggler_ratio, cohort.median_ns + min_straggler_excess_ns);
  std::vector<Overrun> stragglers;
  if (static_cast<double>(cohort.group->max_ns.value_or(0)) < threshold_ns) return stragglers;
  for (const Sample& task : cohort.tasks) {
    const double duration_ns = task.duration_ns;
    const std::uint32_t row = task.row;
    if (duration_ns < threshold_ns || context.explained_tasks[row]) continue;
    const auto data = context.cohorts.data_ratio(cohort, row);
    const double usual_ns = cohort.median_ns + (task.in_first_wave ? warm_up_ns : 0);
    if (data && data->times_median >= larger_data_ratio) {
      if (duration_ns >= cohort.median_ns * ratio || std::isinf(data->times_median)) {
        stragglers.push_back({row, cohort.median_ns});
      }
    } else if (duration_ns >= usual_ns * ratio) {
      stragglers.push_back({row, usual_ns});
    }
  }
  return stragglers;
}

// Returns whether the task had to load code that another task of its group found loaded.
bool was_colder_than_peers(const RuleContext& context, const Cohort& cohort, const Sample& task) {
  const auto all_tasks = [&](auto test) { return std::ranges::all_of(cohort.tasks, test); };
  if (!task.in_first_wave) return false;
  if (!all_tasks([](const Sample& each) { return each.in_first_wave; })) return true;
  const auto is_on_new_resource = [&](const Sample& own) {
    return std::ranges::none_of(context.cohorts.all(), [&](const Cohort& other) {
      return std::ranges::any_of(other.tasks, [&](const Sample& earlier) {
        return earlier.resource == own.resource && earlier.end_ns() < own.start_ns;
      });
    });
  };
  return is_on_new_resource(task) && !all_tasks(is_on_new_resource);
}

// Returns the longest task of a small group if the run waited for it, or else nothing.
std::vector<Overrun> lone_straggler_of(const RuleContext& context, const Cohort& cohort) {
  std::vector<Sample> tasks(cohort.tasks.begin(), cohort.tasks.end());
  std::ranges::stable_sort(tasks, std::greater(), &Sample::duration_ns);
  const Sample& longest = tasks[0];
  std::vector<Overrun> straggler{{longest.row, cohort.median_ns}};
  if (context.explained_tasks[longest.row] ||
      longest.duration_ns < tasks[1].duration_ns * min_lone_straggler_ratio ||
      context.delay_ns(cohort, straggler) < context.wall_ns * min_lone_delay_share) {
    return {};
  }
  const auto data = context.cohorts.data_ratio(cohort, longest.row);
  const bool may_be_warm_up = context.excess_ns(straggler) <= longest_warm_up_ns &&
                              !(data && data->times_median >= larger_data_ratio) &&
                              was_colder_than_peers(context, cohort, longest);
  if (may_be_warm_up) return {};
  return straggler;
}

std::string amount_of(const Metric& metric, double value) {
  return metric.unit == "bytes" ? human_bytes(value)
                                : count_with_noun(round_to_int64(value), "record");
}

// Adds the cause and the advice, judging by the amount of data of the longest task, `row`. Returns
// whether larger data explains that task's duration.
bool explain_by_data(const RuleContext& context, const Cohort& cohort, std::size_t row,
                     Finding& finding) {
  const auto data = context.cohorts.data_ratio(cohort, row);
  const std::string& task = context.terms.task;
  const auto conclude = [&](const char* cause, const std::string& sentence,
                            const std::string& advice) {
    finding.evidence.insert(finding.evidence.begin(), {"cause", cause});
    finding.message += sentence;
    finding.advice = advice;
  };
  if (!data) {
    conclude(
        "unknown", " The size of its data is not recorded.",
        "See whether its input is larger than the others'. If so, split it or start it first.");
    return false;
  }
  const Metric& metric = context.run.metrics[data->size.metric];
  const double own = context.metric_value(row, data->size.metric);
  finding.evidence.push_back({"longest_" + metric.name, round_to_int64(own)});
  finding.evidence.push_back({"median_" + metric.name, round_to_int64(data->size.median)});
  // A system may split its work by size in bytes, so its advice needs those too.
  for (const Cohort::Size& size : cohort.sizes) {
    if (size.metric == data->size.metric ||
        size.metric != context.run.known_metric(well_known::bytes_read))
      continue;
    finding.evidence.push_back(
        {"longest_bytes_read", round_to_int64(context.metric_value(row, size.metric))});
    finding.evidence.push_back({"median_bytes_read", round_to_int64(size.median)});
  }
  const std::string_view verb = metric.name.ends_with("written") ? "wrote" : "read";
  // Time may grow faster than the data, as in a join, but hardly faster than its square.
  const double times_longer = context.duration_ns(row) / std::max(cohort.median_ns, 1.0);
  const bool is_larger = data->times_median >= std::max(larger_data_ratio, std::sqrt(times_longer));
  if (std::isinf(data->times_median)) {
    conclude("others_empty",
             fmt::format(" It read {}, and most others got none.", amount_of(metric, own)),
             "Give every " + task +
                 " some of the data: there are too few keys, or too few pieces of input.");
  } else if (is_larger) {
    conclude("larger_data",
             fmt::format(" Its data is larger: it {} {}, and the median {} {}.", verb,
                         amount_of(metric, own), task, amount_of(metric, data->size.median)),
             "Split the largest keys or inputs, so that each " + task + " gets a similar share.");
  } else {
    conclude("only_slow", " Its data does not account for that, so it was only slow.",
             "Look for costly records, or a wait on another system; a second copy may be quicker.");
  }
  return is_larger;
}

// Notes whether the stragglers shared a resource, spilled or collected garbage. The spill and gc
// rules skip these tasks, so this is the only place that reports it.
void add_side_effects(const RuleContext& context, const Cohort& cohort,
                      const std::vector<Overrun>& stragglers, Finding& finding) {
  const auto sum = [&](well_known::Metric known) {
    const auto metric = context.run.known_metric(known);
    double total = 0;
    for (const Overrun& each : stragglers) total += context.metric_value(each.row, metric);
    return total;
  };
  const auto resource_of = [&](const Overrun& each) {
    return context.run.events[each.row].resource;
  };
  const Name resource = resource_of(stragglers.front());
  const auto on_resource = std::ranges::count(stragglers, resource, resource_of);
  if (resource != no_name && on_resource > 1 && on_resource == std::ssize(stragglers) &&
      std::ranges::any_of(cohort.tasks,
                          [&](const Sample& task) { return task.resource != resource; })) {
    finding.message += " The stragglers all ran on " + context.text(resource) + ".";
    finding.evidence.push_back({"all_ran_on", context.text(resource)});
  }
  if (const double bytes = sum(well_known::spilled_bytes); bytes > 0) {
    finding.message += " The stragglers spilled " + human_bytes(bytes) + ".";
    finding.evidence.push_back({"spilled_bytes", round_to_int64(bytes)});
  }
  if (const double gc_ns = sum(well_known::gc_time); gc_ns > context.excess_ns(stragglers) / 2) {
    finding.message += " The stragglers spent " + human_duration(gc_ns) + " on garbage collection.";
    finding.evidence.push_back({"gc_ns", round_to_int64(gc_ns)});
  }
}

// Returns a finding that has only a message and evidence.
Finding describe_stragglers(const RuleContext& context, const Cohort& cohort,
                            std::vector<Overrun> stragglers) {
  constexpr std::size_t max_named = 5;
  std::ranges::stable_sort(stragglers, std::greater(),
                           [&](const Overrun& each) { return context.duration_ns(each.row); });
  const Event longest = context.run.events[stragglers.front().row];
  const auto longest_ns = static_cast<double>(*longest.duration_ns);
  const Name group = cohort.group->name;
  const bool has_own_name = !longest.name.empty() && longest.name != context.text(group) &&
                            longest.name != context.text(context.run.group(group).label);
  Finding finding;
  finding.message = fmt::format(
      "{} of {} took far longer than the median of {}. The longest{} took {}.",
      human_count(std::ssize(stragglers)),
      count_with_noun(std::ssize(cohort.tasks), context.terms.task),
      human_duration(cohort.median_ns), has_own_name ? fmt::format(", {},", longest.name) : "",
      human_duration(longest_ns));
  finding.evidence = {{"tasks", std::ssize(cohort.tasks)},
                      {"stragglers", std::ssize(stragglers)},
                      {"median_ns", round_to_int64(cohort.median_ns)},
                      {"longest_ns", *longest.duration_ns},
                      {"lost_ns", round_to_int64(context.excess_ns(stragglers))}};
  if (has_own_name) {
    Strings names;
    for (const Overrun& each :
         std::span(stragglers).first(std::min(max_named, stragglers.size()))) {
      names.emplace_back(context.run.events[each.row].name);
    }
    finding.evidence.push_back({"longest_tasks", join(names)});
  }
  return finding;
}

// Returns how many of the cohort's tasks could run at once. `full_ns` is the cohort's span without
// the stragglers' tail.
double usable_slots(const RuleContext& context, const Cohort& cohort, double full_ns) {
  if (context.slots > 0) return std::min(context.slots, static_cast<double>(cohort.tasks.size()));
  // So many tasks keep the slots full until the tail, so their mean is as good as their peak, and
  // takes no sorting.
  constexpr std::size_t max_sorted_tasks = 10'000;
  if (cohort.tasks.size() > max_sorted_tasks && full_ns > 0)
    return std::max(1.0, cohort.total_ns / full_ns);
  std::vector<StepFunction::Load> tasks;
  for (const Sample& task : cohort.tasks) {
    if (task.start_ns != Sample::no_start) tasks.push_back({{task.start_ns, task.end_ns()}, 1});
  }
  return std::max(1.0, StepFunction(tasks).peak());
}

// Returns the wall time that the fix would save. With `work_remains`, the fix spreads the
// stragglers' excess over all tasks. Without it, the fix removes the excess.
double saving_ns(const RuleContext& context, const Cohort& cohort,
                 const std::vector<Overrun>& stragglers, bool work_remains) {
  const double delay_ns = context.delay_ns(cohort, stragglers);
  const double excess_ns = context.excess_ns(stragglers);
  const double waste_ns = work_remains ? 0 : context.cost_ns(*cohort.group, excess_ns);
  const auto span = period_of(cohort.group->totals);
  if (!context.has_timeline || !span) return std::max(delay_ns, waste_ns);
  // During the delay, at least one slot was working. And the group cannot end sooner than it would
  // with all slots busy throughout.
  const double slots =
      usable_slots(context, cohort, static_cast<double>(span->length_ns()) - delay_ns);
  const double slack_ns = static_cast<double>(span->length_ns()) - cohort.total_ns / slots;
  const double empty_ns = std::max(0.0, std::min(delay_ns * (1 - 1 / slots), slack_ns));
  return empty_ns + std::min(waste_ns, excess_ns / slots);
}

std::optional<Finding> skewed_cohort_finding(const RuleContext& context, const Cohort& cohort,
                                             const std::vector<Overrun>& stragglers) {
  const auto count = static_cast<double>(cohort.tasks.size());
  const double share = static_cast<double>(stragglers.size()) / count;
  const auto duration_of = [&](const Overrun& each) { return context.duration_ns(each.row); };
  const Overrun longest = *std::ranges::max_element(stragglers, {}, duration_of);
  Finding finding = describe_stragglers(context, cohort, stragglers);
  const bool by_data = explain_by_data(context, cohort, longest.row, finding);
  if (stragglers.size() > 1 && share > max_stragglers_share && !by_data) return {};
  add_side_effects(context, cohort, stragglers, finding);

  const double cost_ns = saving_ns(context, cohort, stragglers, by_data);
  if (cost_ns < min_straggler_excess_ns) return {};
  const Finding priced = context.finding(cohort.group->name, cost_ns);
  finding.group = priced.group;
  finding.cost_ns = priced.cost_ns;
  finding.share = priced.share;
  return finding;
}

// Checks a group that has only totals, where the longest task is the only known straggler.
std::optional<Finding> skewed_totals_finding(const RuleContext& context, const TaskGroup& group) {
  if (!group.max_ns || group.totals.count < Int128{min_skew_tasks}) return {};
  const auto longest_ns = static_cast<double>(*group.max_ns);
  const double others_ns =
      (to_double(group.totals.total_ns) - longest_ns) / (to_double(group.totals.count) - 1);
  if (others_ns <= 0 || longest_ns < others_ns * max_straggler_ratio) return {};
  Finding finding = context.finding(group.name, context.cost_ns(group, longest_ns - others_ns));
  if (group.totals.count < Int128{min_tasks_for_quartiles} && finding.share < min_lone_delay_share)
    return {};
  finding.message =
      fmt::format("The longest of {} took {}, and the others {} on average.",
                  count_with_noun(clamp_to_int64(*group.totals.count), context.terms.task),
                  human_duration(longest_ns), human_duration(others_ns));
  finding.evidence = {{"cause", "unknown"},
                      {"tasks", clamp_to_int64(*group.totals.count)},
                      {"longest_ns", *group.max_ns},
                      {"others_mean_ns", round_to_int64(others_ns)}};
  finding.advice = "See whether its input is larger than the others'. If so, split it.";
  return finding;
}

}  // namespace

Findings find_skew(RuleContext& context) {
  // Where tasks nest, as calls do, a duration includes other tasks, so durations are not
  // comparable.
  if (context.run.info.tasks_nest || context.run.info.has_independent_tasks()) return {};
  Findings findings;
  for (const Cohort& cohort : context.cohorts.all()) {
    if (cohort.tasks.size() < min_skew_tasks) continue;
    const std::vector<Overrun> stragglers = cohort.tasks.size() < min_tasks_for_quartiles
                                                ? lone_straggler_of(context, cohort)
                                                : stragglers_of(context, cohort);
    auto finding =
        stragglers.empty() ? std::nullopt : skewed_cohort_finding(context, cohort, stragglers);
    if (!finding) continue;
    findings.push_back(std::move(*finding));
    context.explained_groups.insert(cohort.group->name);
    for (const Overrun& each : stragglers) context.explained_tasks[each.row] = true;
  }
  // A group has quartiles only if its tasks were recorded one by one.
  std::set<const TaskGroup*> with_tasks;
  for (const TaskGroup& group : context.analysis.task_groups()) {
    if (group.q1_ns) with_tasks.insert(context.cohorts.judged_group(group.name));
  }
  for (const TaskGroup* group : context.cohorts.judged_groups()) {
    if (with_tasks.contains(group)) continue;
    if (auto finding = skewed_totals_finding(context, *group))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace analyzer
