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

// Those of any kind, in the input's order, and each failure once.
std::vector<FailedEvent> failed_events(const RunAnalysis& analysis);

struct FailureReason {
  std::optional<std::string> reason;
  Name example = no_name;  // its first message
  std::int64_t count = 0;
  OptionalInt128 lost_ns;
};

// Commonest first, then costliest.
std::vector<FailureReason> by_reason(const Run& run, const std::vector<FailedEvent>& failures);

}  // namespace analyzer
