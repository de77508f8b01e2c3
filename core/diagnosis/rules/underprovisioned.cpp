// The rule `underprovisioned` looks for tasks that needed more than they were given. The cause is
// `memory`, `disk`, `time` or `cores`. Either the tasks failed, and their messages say what they
// ran out of, or they succeeded after using far more than they asked for.
//
// The rule `failures` counts all failures and quotes the commonest. This rule adds which request
// was too small, and by how much. Its cost is the wall time that these failures lost, or the whole
// run if they made the job fail. A shortage that lost little or no time has no cost. It is still a
// warning, since it ends the job on a stricter cluster or with a larger input.
#include <map>

#include "diagnosis/request_size.hpp"
#include "diagnosis/rule_context.hpp"
#include "reports/shortage.hpp"

namespace analyzer {
namespace {

// The share of a finding that has no cost. It is the least that makes this rule's finding a
// warning.
constexpr double share_of_a_risk = 0.02;
// A measured use includes shared pages and helper threads, so a slight excess proves nothing.
constexpr double min_overrun_ratio = 1.5;
// A smaller excess harms no other task, whatever the ratio.
constexpr double min_excess_bytes = 16 << 20;
constexpr double min_excess_cores = 0.5;
// A shorter task's CPU time is mostly start-up, for which libraries use many threads.
constexpr double min_cpu_measuring_ns = 5e9;
// If a task that failed had used less than this share of its request, then its machine may have run
// short.
constexpr double min_exhausted_share = 0.5;

// Something that a task requests, and the metrics of the request and of its use.
struct Requestable {
  std::string_view cause;
  well_known::Metric requested, used;
};
constexpr Requestable requestables[] = {
    {"memory", well_known::requested_memory, well_known::peak_memory},
    {"disk", well_known::requested_disk, well_known::disk_bytes},
    {"cores", well_known::requested_cores, well_known::cpu_time}};

// An event's request and use, in bytes or cores. Each is 0 if it is not recorded.
struct Demand {
  double requested = 0;
  double used = 0;
};

class DemandReader {
 public:
  DemandReader(const RuleContext& context, std::string_view cause)
      : context_(context), is_of_cores_(cause == "cores") {
    for (const Requestable& each : requestables) {
      if (each.cause != cause) continue;
      requested_ = context.run.known_metric(each.requested);
      used_ = context.run.known_metric(each.used);
    }
  }

  Demand of(std::size_t row) const {
    Demand demand{context_.metric_value(row, requested_), context_.metric_value(row, used_)};
    if (is_of_cores_) {
      const double duration_ns = context_.duration_ns(row);
      demand.used = duration_ns < min_cpu_measuring_ns ? 0 : demand.used / duration_ns;
    }
    return demand;
  }

  bool is_overrun(std::size_t row) const {
    const auto [requested, used] = of(row);
    return requested > 0 && used >= requested * min_overrun_ratio &&
           used - requested >= (is_of_cores_ ? min_excess_cores : min_excess_bytes);
  }

 private:
  const RuleContext& context_;
  bool is_of_cores_;
  std::optional<MetricId> requested_, used_;
};

// The events of one group that were short of the same thing.
struct Shortfall {
  std::string_view cause;
  const TaskGroup* group = nullptr;  // null for events that are not tasks
  std::vector<std::uint32_t> rows;
  bool has_failed = false;
};

// Keyed by cause and by the text of the group or the kind, so that the order is stable.
using Shortfalls = std::map<std::pair<std::string_view, std::string_view>, Shortfall>;

std::pair<std::string_view, std::string_view> key_of(const RuleContext& context,
                                                     const Shortfall& shortfall,
                                                     std::uint32_t row) {
  return {shortfall.cause, context.run.names.text(shortfall.group ? shortfall.group->name
                                                                  : context.run.events.kind(row))};
}

void add_failed_events(const RuleContext& context, Shortfalls& shortfalls) {
  const std::vector<ShortEvent> events = events_that_ran_short(context.analysis);
  std::set<std::string_view> causes_of_tasks;
  for (const auto& [row, cause] : events) {
    if (context.analysis.is_task(row)) causes_of_tasks.insert(cause);
  }
  for (const auto& [row, cause] : events) {
    const bool is_task = context.analysis.is_task(row);
    // A process that died is reported by the tasks that died with it.
    if (!is_task && causes_of_tasks.contains(cause)) continue;
    const Shortfall empty{
        .cause = cause,
        .group = is_task ? context.cohorts.judged_group(context.run.events[row].group) : nullptr,
        .has_failed = true};
    shortfalls.try_emplace(key_of(context, empty, row), empty).first->second.rows.push_back(row);
  }
}

// Skips a group that already has failures of the same cause, since one fix serves both.
void add_overruns(const RuleContext& context, const Requestable& what, Shortfalls& shortfalls) {
  const auto requested = context.run.known_metric(what.requested);
  if (!requested || !context.run.known_metric(what.used)) return;
  const DemandReader demands(context, what.cause);
  for (EventsWithMetric& events : context.events_with_metric(*requested)) {
    std::erase_if(events.rows, [&](std::uint32_t row) { return !demands.is_overrun(row); });
    if (events.rows.empty()) continue;
    const Shortfall shortfall{what.cause, events.group, std::move(events.rows)};
    shortfalls.try_emplace(key_of(context, shortfall, shortfall.rows.front()), shortfall);
  }
}

// Returns a phrase such as "3 tasks".
std::string count_of_events(const RuleContext& context, const Shortfall& shortfall) {
  const Name kind = context.run.events.kind(shortfall.rows.front());
  return count_with_noun(std::ssize(shortfall.rows),
                         shortfall.group ? context.terms.task : context.text(kind));
}

Finding risk_finding(const RuleContext& context, const Shortfall& shortfall) {
  Finding finding = context.finding(shortfall.group ? shortfall.group->name : no_name, 0);
  finding.cost_ns.reset();
  finding.share = share_of_a_risk;
  finding.core_ns = 0;
  return finding;
}

Usage usage_of(const RuleContext& context, const Shortfall& shortfall) {
  return context.usage_of(key_of(context, shortfall, shortfall.rows.front()).second);
}

// Adds the request, the use and the new request of memory or disk to the finding.
void advise_bytes(const RuleContext& context, const Shortfall& shortfall, Demand demand,
                  double estimate, Finding& finding) {
  const Usage usage = usage_of(context, shortfall);
  const bool is_memory = shortfall.cause == "memory";
  const double suggested = is_memory ? sized_or(sized_memory_bytes(usage), estimate) : estimate;
  if (demand.requested > 0) {
    finding.evidence.push_back({"requested_bytes", round_to_int64(demand.requested)});
    if (demand.used > 0) finding.evidence.push_back({"peak_bytes", round_to_int64(demand.used)});
  }
  if (suggested <= 0) return;
  finding.evidence.push_back({"suggested_bytes", round_to_int64(suggested)});
  finding.advice = fmt::format("Request {} of {}.", human_bytes(suggested), shortfall.cause);
  finding.suggestions = {
      request_change(usage, is_memory ? well_known::requested_memory : well_known::requested_disk,
                     demand.requested, suggested)};
}

Finding overrun_finding(const RuleContext& context, const Shortfall& shortfall) {
  const DemandReader demands(context, shortfall.cause);
  const Demand most = demands.of(std::ranges::max(
      shortfall.rows, {}, [&](std::uint32_t row) { return demands.of(row).used; }));
  Finding finding = risk_finding(context, shortfall);
  finding.evidence = {{"cause", std::string(shortfall.cause)},
                      {"events", std::ssize(shortfall.rows)},
                      {"failed", std::int64_t{0}}};
  const std::string events = count_of_events(context, shortfall);
  const std::string_view up_to = shortfall.rows.size() > 1 ? "up to " : "";
  if (shortfall.cause != "cores") {
    finding.message = fmt::format(
        "{} used {}{} of {}, {:.{}f} times the request of {}. That fails where requests are "
        "enforced.",
        events, up_to, human_bytes(most.used), shortfall.cause, most.used / most.requested,
        most.used < 10 * most.requested ? 1 : 0, human_bytes(most.requested));
    advise_bytes(context, shortfall, most, bytes_to_request(most.used), finding);
    return finding;
  }
  const Usage usage = usage_of(context, shortfall);
  const double cores = sized_or(sized_cores(usage), cores_to_request(most.used));
  const std::int64_t suggested = round_to_int64(std::ceil(cores));
  finding.suggestions = {request_change(usage, well_known::requested_cores, most.requested, cores)};
  finding.message = fmt::format(
      "{} used {}{:.2f} cores, with a request of {:g}. That crowds the machine, and is slow where "
      "requests are enforced.",
      events, up_to, most.used, most.requested);
  finding.evidence.push_back({"requested_cores", rounded(most.requested)});
  finding.evidence.push_back({"peak_used_cores", rounded(most.used)});
  finding.evidence.push_back({"suggested_cores", suggested});
  finding.advice = "Request " + count_with_noun(suggested, "core") + ", or run fewer threads.";
  return finding;
}

// A recorded use is shown only beside a request. Alone, it may count just a part of the memory.
void describe_exhausted_request(const RuleContext& context, const Shortfall& shortfall,
                                Finding& finding) {
  const DemandReader demands(context, shortfall.cause);
  const Demand most = demands.of(std::ranges::max(shortfall.rows, {}, [&](std::uint32_t row) {
    return std::pair(demands.of(row).requested, demands.of(row).used);
  }));
  if (most.requested <= 0) return advise_bytes(context, shortfall, most, 0, finding);
  finding.message += ", with a request of " + human_bytes(most.requested);
  if (most.used > 0) finding.message += " and a recorded use of " + human_bytes(most.used);
  const bool is_exhausted = most.used <= 0 || most.used >= most.requested * min_exhausted_share;
  const double estimate =
      std::max(most.requested * growth_after_failure, bytes_to_request(most.used));
  // A peak of memory may fall between two samples, so that request grows in any case.
  advise_bytes(context, shortfall, most, is_exhausted || shortfall.cause == "memory" ? estimate : 0,
               finding);
  if (is_exhausted) return;
  finding.advice = (finding.suggestions.empty() ? "" : finding.advice + " ") +
                   "The request was not used up, so check whether the machine itself ran short.";
}

void describe_time_limit(const RuleContext& context, const Shortfall& shortfall, Finding& finding) {
  double longest_ns = 0;
  for (const std::uint32_t row : shortfall.rows) {
    longest_ns = std::max(longest_ns, context.duration_ns(row));
  }
  if (longest_ns <= 0) return;
  const Usage usage = usage_of(context, shortfall);
  const double suggested_ns = sized_or(sized_time_ns(usage), longest_ns * growth_after_failure);
  finding.suggestions = {
      request_change(usage, well_known::requested_time, usage.requested_ns, suggested_ns)};
  finding.message += ", after " + human_duration(longest_ns);
  finding.evidence.push_back({"longest_ns", round_to_int64(longest_ns)});
  finding.evidence.push_back({"suggested_ns", round_to_int64(suggested_ns)});
  finding.advice = fmt::format("Raise the time limit, to {} at first, or give each {} less to do.",
                               human_duration(suggested_ns), context.terms.task);
}

Finding failure_finding(const RuleContext& context, const Shortfall& shortfall) {
  const Run& run = context.run;
  Finding finding = risk_finding(context, shortfall);
  const bool was_fatal =
      run.info.outcome == Outcome::failed && shortage_in(run.info.cause) == shortfall.cause;
  double lost_ns = 0;
  for (const std::uint32_t row : shortfall.rows) lost_ns += context.duration_ns(row);
  if (shortfall.group) {
    const double cost_ns = was_fatal ? context.wall_ns : context.cost_ns(*shortfall.group, lost_ns);
    const Finding priced = context.finding(shortfall.group->name, cost_ns);
    if (priced.share >= share_of_a_risk) finding = priced;
  }
  finding.evidence = {{"cause", std::string(shortfall.cause)},
                      {"events", std::ssize(shortfall.rows)},
                      {"failed", std::ssize(shortfall.rows)},
                      {"example", context.text(run.events[shortfall.rows.back()].reason)}};
  finding.message =
      fmt::format("{} ran out of {}", count_of_events(context, shortfall), shortfall.cause);
  finding.advice = fmt::format("Give each {} more {}, or less data to work on.", context.terms.task,
                               shortfall.cause);
  if (shortfall.cause == "time") {
    describe_time_limit(context, shortfall, finding);
  } else {
    describe_exhausted_request(context, shortfall, finding);
  }
  finding.message += was_fatal ? ". That made the run fail." : ".";
  return finding;
}

// Findings with no cost cannot be ranked. Of those with one cause, this keeps the one with the most
// events and counts the others, so that a run with many groups is not flooded with warnings.
Findings with_risks_folded(const RuleContext& context, Findings all) {
  Findings kept;
  std::map<std::string, Findings> risks_by_cause;
  for (Finding& each : all) {
    (each.cost_ns ? kept : risks_by_cause[cause_of(each)]).push_back(std::move(each));
  }
  for (auto& [cause, risks] : risks_by_cause) {
    Suggestions suggestions;
    for (Finding& each : risks) append_all(suggestions, std::exchange(each.suggestions, {}));
    Finding& first = kept.emplace_back(std::ranges::max(risks, {}, [](const Finding& each) {
      return std::get<std::int64_t>(find_named(each.evidence, "events")->value);
    }));
    first.suggestions = std::move(suggestions);
    const std::int64_t more = std::ssize(risks) - 1;
    if (more == 0) continue;
    first.message += fmt::format(" {} needed more {} too.",
                                 count_with_noun(more, "other " + context.terms.group), cause);
    first.evidence.push_back({"more_groups", more});
  }
  return kept;
}

}  // namespace

Findings find_underprovisioning(RuleContext& context) {
  Shortfalls shortfalls;
  add_failed_events(context, shortfalls);
  for (const Requestable& each : requestables) add_overruns(context, each, shortfalls);
  Findings findings;
  for (const auto& [key, shortfall] : shortfalls) {
    findings.push_back(shortfall.has_failed ? failure_finding(context, shortfall)
                                            : overrun_finding(context, shortfall));
  }
  return with_risks_folded(context, std::move(findings));
}

}  // namespace analyzer
