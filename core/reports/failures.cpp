#include "reports/failures.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "reports/reasons.hpp"

namespace analyzer {

std::vector<FailedEvent> failed_events(const RunAnalysis& analysis) {
  const Events& events = analysis.run.events;
  std::vector<Event> failed;
  std::set<Name> with_failed_task;
  for (std::size_t row = 0; row < events.size(); ++row) {
    if (events[row].status != Status::failed) continue;
    // A task that is repeated was lost. Any other repeat tells of a failure a second time.
    if (events[row].repeat && !analysis.is_task(row)) continue;
    const Event& event = failed.emplace_back(events[row]);
    if (analysis.is_task(event)) with_failed_task.insert(event.resource);
  }
  // An event of no group on a resource that ran tasks is the process that held them.
  const auto may_hold_tasks = [&](const Event& event) {
    return !analysis.is_task(event) && event.group == no_name && event.resource != no_name;
  };
  std::vector<bool> ran_tasks(analysis.run.names.size());
  if (std::ranges::any_of(failed, may_hold_tasks)) {
    for (std::size_t row = 0; row < events.size(); ++row) {
      if (analysis.is_task(row)) ran_tasks[events[row].resource] = true;
    }
  }

  std::vector<FailedEvent> failures;
  for (const Event& event : failed) {
    const bool holds_tasks = may_hold_tasks(event) && ran_tasks[event.resource];
    // With no reason of its own, it only echoes the failure of its task.
    if (holds_tasks && event.reason == no_name && with_failed_task.contains(event.resource)) {
      continue;
    }
    // What it finished before it failed is not lost.
    failures.push_back(
        {event.kind, event.group, event.reason, holds_tasks ? std::nullopt : event.duration_ns});
  }
  return failures;
}

std::vector<FailureReason> by_reason(const Run& run, const std::vector<FailedEvent>& failures) {
  std::map<std::optional<std::string>, FailureReason> found;
  std::unordered_map<Name, FailureReason*> by_message;
  for (const FailedEvent& failure : failures) {
    FailureReason*& entry = by_message[failure.reason];
    if (!entry) {
      std::optional<std::string> reason;
      if (failure.reason != no_name) reason = reason_of_message(run.names.text(failure.reason));
      entry = &found.try_emplace(reason, FailureReason{reason, failure.reason}).first->second;
    }
    ++entry->count;
    if (failure.lost_ns) entry->lost_ns = entry->lost_ns.value_or(0) + *failure.lost_ns;
  }
  std::vector<FailureReason> reasons;
  for (auto& [text, reason] : found) reasons.push_back(std::move(reason));
  std::ranges::stable_sort(reasons, [](const FailureReason& a, const FailureReason& b) {
    return a.count != b.count ? a.count > b.count : a.lost_ns > b.lost_ns;
  });
  return reasons;
}

Table failures_report(RunAnalysis& analysis) {
  TableBuilder table = start_report("failures");
  for (const FailureReason& each : by_reason(analysis.run, failed_events(analysis))) {
    table.add({or_null(each.reason), each.count, analysis.cell(each.lost_ns),
               analysis.run.names.value(each.example)});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
