// Tells from a failure's message whether the task ran out of memory, disk or time. The report
// `usage` and the rules `underprovisioned` and `overprovisioned` use it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "reports/run_analysis.hpp"

namespace analyzer {

// Returns "memory", "disk" or "time". Returns an empty string if the message names no shortage
// that a larger request would end.
std::string_view shortage_in(std::string_view message);

struct ShortEvent {
  std::uint32_t row;
  std::string_view shortage;
};

// Returns the events that failed from a shortage, in the input's order.
std::vector<ShortEvent> events_that_ran_short(const RunAnalysis& analysis);

}  // namespace analyzer
