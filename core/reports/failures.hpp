// Finds a run's failed events and groups them by reason, for the report and the rule `failures`.
#pragma once

#include <string>
#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

struct FailedEvent {
  Name kind;
  Name group;
  Name reason;
  std::optional<std::int64_t> lost_ns;
};

// Returns the failed events of every kind in the input's order, counting each failure once.
std::vector<FailedEvent> failed_events(const RunAnalysis& analysis);

// Returns the start of a failure's message on one line, with '#' for each number, id and address.
std::string reason_of_message(std::string_view message);

struct FailureReason {
  std::optional<std::string> reason;
  Name example = no_name;  // the first message with this reason
  std::int64_t count = 0;
  OptionalInt128 lost_ns;
};

// Returns the reasons, commonest first and then costliest.
std::vector<FailureReason> by_reason(const Run& run, const std::vector<FailedEvent>& failures);

}  // namespace analyzer
