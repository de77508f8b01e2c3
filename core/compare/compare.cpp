// A group is `slower` or `faster` only if its total time changed by a large enough share, by a
// large enough amount, and by more than the spread of its tasks explains. The run's wall time and
// task time have no spread to go by, so they get only the first two tests. Two runs say nothing
// about how much whole runs vary on a busy cluster, which is why --fail-on lets the user choose the
// share.
#include "compare/compare.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "compare/explainer.hpp"
#include "compare/matching.hpp"
#include "compare/profiles.hpp"
#include "compare/settings.hpp"
#include "model/finding_title.hpp"
#include "model/report_schemas.hpp"

namespace analyzer {
namespace {

// Smaller relative changes are noise, unless --fail-on names a smaller one.
constexpr double min_group_change = 0.2;
constexpr double min_run_change = 0.1;
// The start-up time of a process or a JVM varies by this much, which matters in a short run.
constexpr double run_noise_ns = 2e9;
// A change must be this many standard errors.
constexpr double min_standard_errors = 3;
// A change by this factor counts however much the tasks vary.
constexpr double certain_ratio = 3;
// A group's change is noise if it is below both this time and this share of all task time. The time
// is higher for one or two tasks, which have no spread to show how much they vary.
constexpr double group_noise_ns = 1e9;
constexpr double small_group_noise_ns = 10e9;
constexpr double group_noise_share = 0.01;

// Returns the tasks' standard deviation divided by their mean. If the deviation is unknown, a
// quarter of the range stands in for it.
std::optional<double> variation_of(const Row& group) {
  if (group.number("count") < 2 || group.number("total_ns") <= 0) return std::nullopt;
  const double deviation_ns = is_null(group["stddev_ns"])
                                  ? (group.number("max_ns") - group.number("min_ns")) / 4
                                  : group.number("stddev_ns");
  const double count = group.number("count");
  return deviation_ns * std::sqrt(count / (count - 1)) * count / group.number("total_ns");
}

// Returns the standard error of log(new / base) for tasks whose variation is 1.
double standard_error(const Match& match) {
  return std::sqrt(1 / std::max(1.0, match.base->number("count")) +
                   1 / std::max(1.0, match.now->number("count")));
}

// Uses the spread of the steadier run, since a new straggler would otherwise hide its own effect.
bool total_is_beyond_spread(const Match& match) {
  const auto before = variation_of(*match.base);
  const auto after = variation_of(*match.now);
  const double variation =
      std::min(before.value_or(after.value_or(0)), after.value_or(before.value_or(0)));
  const double change =
      std::abs(std::log(Match::total_of(match.now) / Match::total_of(match.base)));
  return change >
         std::min(min_standard_errors * variation * standard_error(match), std::log(certain_ratio));
}

// A straggler in both runs widens the spread of the total, but not the quartiles.
bool median_is_beyond_spread(const Match& match) {
  // For normal noise, a median's error is 1.253 times a mean's, and q3 - q1 is 1.349 sigma.
  constexpr double error_per_quartile_range = 1.253 / 1.349;
  constexpr double min_tasks = 6;
  double range = 0;
  for (const Row* side : {match.base, match.now}) {
    if (side->number("count") < min_tasks || side->number("q1_ns") <= 0) return false;
    range = std::max(range, std::log(side->number("q3_ns") / side->number("q1_ns")));
  }
  const double change = std::log(match.now->number("median_ns") / match.base->number("median_ns"));
  return (match.change_ns() > 0 ? change : -change) >
         min_standard_errors * error_per_quartile_range * range * standard_error(match);
}

// The inputs to a verdict on a group or on the whole run, apart from the figures.
struct Criteria {
  double min_change;
  bool is_new_partial;  // the new run lacks tasks or times, so it may only seem faster
};

std::string_view verdict_on(const Match& match, const Criteria& criteria, double all_ns) {
  const auto [min_change, is_new_partial] = criteria;
  if (!match.base) return "added";
  if (!match.now) return "removed";
  if (is_null((*match.base)["total_ns"]) || is_null((*match.now)["total_ns"])) return "same";
  const double size_ns = std::abs(match.change_ns());
  const bool shows_spread = match.base->number("count") > 2 && match.now->number("count") > 2;
  if (size_ns == 0 ||
      size_ns < std::min(shows_spread ? group_noise_ns : small_group_noise_ns,
                         all_ns * group_noise_share) ||
      size_ns < min_change * Match::total_of(match.base) ||
      !(total_is_beyond_spread(match) || median_is_beyond_spread(match))) {
    return "same";
  }
  if (match.change_ns() > 0) return "slower";
  // An incomplete run lacks tasks, so a lower total proves nothing. A lower mean does.
  const bool has_shorter_tasks =
      match.now->number("mean_ns") < match.base->number("mean_ns") * (1 - min_change);
  return !is_new_partial || has_shorter_tasks ? "faster" : "same";
}

// Returns null if the new figure may be lower only because the new run is incomplete.
Value ratio_of(const Value& base, const Value& now, const Criteria& criteria) {
  const auto before = number_of(base), after = number_of(now);
  if (!before || !after || *before == 0 || (criteria.is_new_partial && *after < *before)) return {};
  return *after / *before;
}

// A change of less than `noise_ns` counts as "same". If one time is three times the other, chance
// is unlikely, so a quarter of `noise_ns` is enough.
Value verdict_on_run(const Value& base, const Value& now, const Criteria& criteria,
                     double noise_ns) {
  const auto before = number_of(base), after = number_of(now);
  if (!before || !after || (criteria.is_new_partial && *after < *before)) return {};
  const auto [less, more] = std::minmax(*before, *after);
  const bool is_noise = more - less < (more >= certain_ratio * less ? noise_ns / 4 : noise_ns);
  if (is_noise || more - less < criteria.min_change * *before) return std::string_view("same");
  return std::string_view(*after > *before ? "slower" : "faster");
}

Table group_changes(std::vector<Match> matches, const Criteria& criteria,
                    const Explainer& explainer) {
  double all_ns = 0;
  for (const Match& match : matches) all_ns += Match::total_of(match.base);
  std::ranges::stable_sort(matches, std::greater(),
                           [](const Match& each) { return std::abs(each.change_ns()); });
  TableBuilder table = start_report("changes");
  for (const Match& match : matches) {
    const auto before = [&](std::string_view column) {
      return match.base ? (*match.base)[column] : Value();
    };
    const auto after = [&](std::string_view column) {
      return match.now ? (*match.now)[column] : Value();
    };
    const std::string_view verdict = verdict_on(match, criteria, all_ns);
    Explanation explanation;
    if (verdict != "same")
      explanation = is_kernel(match) ? explain_kernel(match) : explainer.of_group(match);
    std::vector<Value> cells;
    cells.insert(cells.end(), {match.shown()["group"], before("total_ns"), after("total_ns"),
                               ratio_of(before("total_ns"), after("total_ns"), criteria), verdict,
                               match.shown()["label"], before("group"), before("count"),
                               after("count"), before("median_ns"), after("median_ns"),
                               text_or_null(explanation.why), text_or_null(explanation.cause)});
    const Row base_workload = explainer.base_workload(match),
              new_workload = explainer.new_workload(match);
    for (const std::string_view figure :
         {"records_read", "bytes_read", "shuffle_write_bytes", "spilled_bytes", "gc_ns"}) {
      cells.insert(cells.end(), {base_workload[figure], new_workload[figure]});
    }
    table.add(cells);
  }
  return std::move(table).finish();
}

Value sum_of(const std::vector<Row>& groups, std::string_view column) {
  __extension__ __int128 sum = 0;
  for (const Row& group : groups) sum += group.integer(column);
  return sum > INT64_MAX || sum < 0 ? Value() : Value(static_cast<std::int64_t>(sum));
}

// Returns null for an impossible wall time, which a result saved by an earlier version may hold.
// The period in which independent jobs happened to run is no wall time either.
Value wall_of(const RunResult& run) {
  if (run.info.has_independent_tasks()) return {};
  return is_possible_duration(run.overview().number("wall_ns")) ? run.overview()["wall_ns"]
                                                                : Value();
}

// Explains a change in the wall time that the task time does not share.
std::string why_wall_time_changed(const RunResult& base, const RunResult& now, bool is_slower) {
  const Row slower = (is_slower ? now : base).overview(),
            faster = (is_slower ? base : now).overview();
  if (slower.number("parallelism") <= 0 || faster.number("parallelism") <= 0) return "";
  if (slower.number("total_ns") < (slower.number("wall_ns") - faster.number("wall_ns")) / 2)
    return "most of the change is in the time when no work ran";
  if (faster.number("parallelism") <
      std::max(1.0, slower.number("parallelism") * (1 + min_run_change)))
    return "";
  return fmt::format("{} work ran in parallel ({:.1f} to {:.1f} at once on average)",
                     is_slower ? "less" : "more", base.overview().number("parallelism"),
                     now.overview().number("parallelism"));
}

Table run_changes(const RunResult& base, const RunResult& now, const std::vector<Row>& before,
                  const std::vector<Row>& after, const Criteria& criteria,
                  const Explainer& explainer) {
  TableBuilder table = start_report("run_changes");
  const auto add = [&](std::string_view figure, std::string_view unit, Value old, Value present,
                       Value verdict = {}, std::string_view why = "") {
    table.add(
        {figure, unit, old, present, ratio_of(old, present, criteria), verdict, text_or_null(why)});
  };
  // The same noise delays all the tasks that run at once.
  const double at_once = std::max(1.0, base.overview().number("parallelism"));
  const Value old_total = sum_of(before, "total_ns"), total = sum_of(after, "total_ns");
  // A profile begins in the middle of its job, so no start-up is part of it.
  const bool are_profiles = is_profile(base) && is_profile(now);
  const double noise_ns = are_profiles ? 0 : run_noise_ns;
  const Value on_wall_time = verdict_on_run(wall_of(base), wall_of(now), criteria, noise_ns);
  // A profile's tasks are only its collectives, which can take longer while the steps get shorter.
  const Value on_task_time = are_profiles && !is_null(on_wall_time)
                                 ? Value()
                                 : verdict_on_run(old_total, total, criteria, noise_ns * at_once);
  const Value slower = std::string_view("slower"), faster = std::string_view("faster");
  std::string why_wall;
  if (on_wall_time == slower || on_wall_time == faster) {
    if (are_profiles) {
      why_wall = why_steps_changed(base, now, on_wall_time == slower);
    } else if (!is_null(on_task_time) && on_task_time != on_wall_time) {
      why_wall = why_wall_time_changed(base, now, on_wall_time == slower);
    }
  }
  add("wall_ns", "ns", wall_of(base), wall_of(now), on_wall_time, why_wall);
  add("total_ns", "ns", old_total, total, on_task_time,
      on_task_time == slower || on_task_time == faster
          ? explainer.of_task_time(on_task_time == slower)
          : "");
  add("tasks", "count", sum_of(before, "count"), sum_of(after, "count"));
  add("failed", "count", sum_of(before, "failed"), sum_of(after, "failed"));
  const Value old_price = base.overview()["price"], price = now.overview()["price"];
  if (!is_null(old_price) && !is_null(price)) add("price", "money", old_price, price);
  return std::move(table).finish();
}

// Removes the base run's counterpart of `finding` from `unmatched` and returns it, or returns null.
// Counterparts have the same kind and cause, and matched groups. The resource may differ, since
// machines get new names in each run. The group may differ if either finding is pooled, since a
// pooled finding names only its costliest group.
const Finding* take_counterpart(const Finding& finding, std::vector<const Finding*>& unmatched,
                                const std::map<std::string_view, std::string_view>& base_names) {
  const auto differ_in = [&](const Finding* old, std::string_view fact) {
    const Fact *before = find_named(old->evidence, fact),
               *after = find_named(finding.evidence, fact);
    return before && after ? before->value != after->value : before != after;
  };
  const auto named = finding.group ? base_names.find(*finding.group) : base_names.end();
  const auto similarity = [&](const Finding* old) {
    if (old->kind != finding.kind) return 0;
    const bool same_group =
        named == base_names.end() ? !old->group && !finding.group : old->group == named->second;
    if (old->kind != "failures" && old->kind != "skew" && differ_in(old, "cause")) return 0;
    // Queries and operators get renumbered, so a finding on one is matched by its data source.
    if (find_named(finding.evidence, "query")) {
      if (!differ_in(old, "source")) return old->group == finding.group ? 3 : 2;
    } else if (same_group) {
      return old->resource == finding.resource ? 3 : 2;
    }
    return is_pooled(*old) || is_pooled(finding) ? 1 : 0;
  };
  const auto best = std::ranges::max_element(unmatched, {}, similarity);
  if (best == unmatched.end() || similarity(*best) == 0) return nullptr;
  const Finding* found = *best;
  unmatched.erase(best);
  return found;
}

Table finding_changes(const RunResult& base, const RunResult& now,
                      const std::vector<Match>& matches) {
  std::map<std::string_view, std::string_view> base_names;
  for (const Match& match : matches) {
    if (match.base && match.now) base_names[match.now->text("group")] = match.base->text("group");
  }
  TableBuilder table = start_report("finding_changes");
  const auto add = [&](std::string_view change, const Finding& shown, const Finding* old) {
    table.add({change, shown.kind, name_of(shown.severity), old ? name_of(old->severity) : Value(),
               or_null(shown.group), or_null(shown.resource), or_null(shown.cost_ns),
               or_null(shown.share), shown.message, shown.advice,
               title_of(shown, terms_of(now.info))});
  };
  std::vector<const Finding*> unmatched;
  for (const Finding& old : base.findings) unmatched.push_back(&old);
  // Findings of severity `info` come and go with noise, so they count as absent.
  for (const Finding& finding : now.findings) {
    const Finding* old = take_counterpart(finding, unmatched, base_names);
    const Severity before = old ? old->severity : Severity::info;
    if (finding.severity > before) add(before == Severity::info ? "new" : "worse", finding, old);
    if (finding.severity < before) {
      finding.severity == Severity::info ? add("vanished", *old, old) : add("better", finding, old);
    }
  }
  for (const Finding* old : unmatched) {
    if (old->severity != Severity::info) add("vanished", *old, old);
  }
  return std::move(table).finish();
}

}  // namespace

std::vector<Table> compare_runs(const RunResult& recorded_base, const RunResult& now,
                                std::optional<double> tolerated) {
  const std::optional<RunResult> scaled_base = scaled_to_same_steps(recorded_base, now);
  const RunResult& base = scaled_base ? *scaled_base : recorded_base;
  const std::vector<Row> before = groups_of(base);
  const std::vector<Row> after = groups_of(now);
  const std::vector<Match> matches = matches_of(before, after);
  const auto criteria = [&](double min_change) {
    return Criteria{std::min(min_change, tolerated.value_or(1)), !now.info.complete};
  };
  const Explainer explainer(base, now, matches);
  const KernelMatches kernels(base, now);
  std::vector<Match> listed = matches;
  listed.insert(listed.end(), kernels.all().begin(), kernels.all().end());
  return {run_changes(base, now, before, after, criteria(min_run_change), explainer),
          group_changes(std::move(listed), criteria(min_group_change), explainer),
          finding_changes(base, now, matches), setting_changes(base.info, now.info)};
}

}  // namespace analyzer
