#include "model/time_causes.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"

namespace analyzer {
namespace {

struct Explanation {
  std::string_view kind;
  std::string_view evidence;  // the finding's evidence `cause`, or empty for any
  TimeCause cause;
  bool is_of_group = false;  // the finding's own group must have time of this cause
};

// The first entry that fits the finding and whose cause the run has is used.
constexpr Explanation explanations[] = {
    {"exposed_communication", "", TimeCause::communication},
    {"failures", "", TimeCause::lost_work},
    {"idle", "starved", TimeCause::waiting_for_slot},
    {"idle", "too_few_tasks", TimeCause::too_few_tasks},
    {"idle_device", "copies", TimeCause::copying},
    {"idle_device", "data_loading", TimeCause::data_loading},
    {"idle_device", "", TimeCause::idle_device},
    {"imbalance", "", TimeCause::stragglers},
    {"many_small_jobs", "", TimeCause::coordinator},
    {"pipeline_bubble", "", TimeCause::pipeline_bubble},
    {"skew", "", TimeCause::stragglers, true},
    {"skew", "", TimeCause::too_few_tasks, true},
    {"skew", "", TimeCause::work},
    {"slow_link", "", TimeCause::communication},
    {"slow_link", "", TimeCause::work},
    {"slow_resource", "slow_tasks", TimeCause::work},
    {"slow_resource", "", TimeCause::stragglers},
    {"underprovisioned", "cores", TimeCause::work},
    {"underprovisioned", "", TimeCause::lost_work},
};

double number_of_fact(const Finding& finding, std::string_view name) {
  const Fact* fact = find_named(finding.evidence, name);
  return fact ? number_of(fact->view()).value_or(0) : 0;
}

// A time without tasks can have any of several causes, so this looks up the finding's longest gap.
std::optional<TimeCause> cause_of_gaps(const Finding& finding, const Table& wall_time) {
  const double from_ns = number_of_fact(finding, "longest_start_ns");
  const double to_ns = from_ns + number_of_fact(finding, "longest_ns");
  // A result that was saved without periods cannot tell.
  if (!wall_time.find_column("period_ns")) return std::nullopt;
  // The only gaps without a period are the unknown ones before and after what was recorded.
  TimeCause found = TimeCause::unknown;
  double most_ns = 0;
  wall_time.for_each_row([&](Row row) {
    const double start_ns = row.number("period_start_ns"), period_ns = row.number("period_ns");
    const double overlap_ns = std::min(to_ns, start_ns + period_ns) - std::max(from_ns, start_ns);
    if (overlap_ns <= 0) return;
    // A row whose time is scattered over a long period has only a share of the overlap.
    const double shared_ns = overlap_ns * std::min(1.0, row.number("duration_ns") / period_ns);
    for (const TimeCause cause : {TimeCause::start_up, TimeCause::coordinator,
                                  TimeCause::waiting_for_slot, TimeCause::unknown}) {
      if (shared_ns <= most_ns || row.text("cause") != name_of(cause)) continue;
      most_ns = shared_ns;
      found = cause;
    }
  });
  return found;
}

bool has_time_for(const Explanation& explanation, const Finding& finding, const Table& wall_time) {
  bool found = false;
  wall_time.for_each_row([&](Row row) {
    found = found || (row.text("cause") == name_of(explanation.cause) &&
                      (!explanation.is_of_group || row["group"] == or_null(finding.group)));
  });
  return found;
}

}  // namespace

std::string words_for_cause(std::string_view cause, const Terms& terms, bool has_steps) {
  const std::string tasks = plural_of(terms.task);
  const std::pair<TimeCause, std::string> wordings[] = {
      {TimeCause::start_up, "start-up"},
      {TimeCause::coordinator, terms.coordinator + " working alone"},
      {TimeCause::waiting_by_design, "nothing to do"},
      {TimeCause::waiting_for_slot, fmt::format("{} waiting to start", tasks)},
      {TimeCause::work, fmt::format("{} at work", tasks)},
      {TimeCause::too_few_tasks, fmt::format("too few {} at once", tasks)},
      {TimeCause::stragglers, has_steps ? "waiting for other ranks" : "waiting for stragglers"},
      {TimeCause::computing, "computing"},
      {TimeCause::communication, "exposed communication"},
      {TimeCause::pipeline_bubble, "pipeline bubble"},
      {TimeCause::data_loading, "waiting for data"},
      {TimeCause::copying, "copying memory"},
      {TimeCause::idle_device, terms.free_phrase},
      {TimeCause::lost_work, fmt::format("failed or killed {}", tasks)}};
  for (const auto& [known, words] : wordings) {
    if (name_of(known) == cause) return words;
  }
  return std::string(cause);
}

std::optional<TimeCause> cause_explained_by(const Finding& finding, const Table& wall_time) {
  const std::string evidence = cause_of(finding);
  if (finding.kind == "idle" && evidence == "gaps") return cause_of_gaps(finding, wall_time);
  for (const Explanation& each : explanations) {
    const bool fits =
        each.kind == finding.kind && (each.evidence.empty() || each.evidence == evidence);
    if (fits && has_time_for(each, finding, wall_time)) return each.cause;
  }
  // Any other finding that has a cost says why the work itself took long, as `spill` does.
  const bool is_about_work =
      finding.cost_ns && finding.kind != "overprovisioned" &&
      std::ranges::count(explanations, finding.kind, &Explanation::kind) == 0;
  return is_about_work ? std::optional(TimeCause::work) : std::nullopt;
}

}  // namespace analyzer
