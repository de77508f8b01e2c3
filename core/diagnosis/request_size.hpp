// Sizes a request from what was used. The rules `underprovisioned` and `overprovisioned` and the
// report `tuning` share these functions, so that none rejects what another has advised.
#pragma once

#include "model/suggestion.hpp"
#include "reports/usage.hpp"

namespace analyzer {

// The need of a task that failed is unknown, so it gets this multiple of what it had.
constexpr double growth_after_failure = 2;

// Returns the cores to request for a task that kept `used` cores busy.
double cores_to_request(double used);
// Returns the memory or disk to request for a task that used at most `peak_bytes`.
double bytes_to_request(double peak_bytes);

// Each of these returns what a group should request, or 0 if nothing was measured.
double sized_cores(const Usage& usage);
double sized_memory_bytes(const Usage& usage);
double sized_time_ns(const Usage& usage);

// Returns `sized`, the result of a sized_*() function. If that is 0, returns the rule's `estimate`.
inline double sized_or(double sized, double estimate) { return sized > 0 ? sized : estimate; }

// Returns a rule's advice for a request as data. `current` is 0 if it is unknown.
inline Suggestion request_change(const Usage& usage, well_known::Metric request, double current,
                                 double suggested) {
  return {usage.group, std::string(request.name), value_text(current), value_text(suggested)};
}

}  // namespace analyzer
