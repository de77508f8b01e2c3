// --fail-on
#pragma once

#include <optional>
#include <string>

#include "model/fleet_report.hpp"
#include "model/result.hpp"

namespace analyzer {

struct Gate {
  // Throws UsageError.
  static Gate of(const Strings& values);

  std::optional<Severity> severity;
  std::optional<double> slowdown;  // 0.1 for 10%

  // Why the result does not pass, or nothing. Its tables must still be whole.
  Strings objections(const Result& result) const;
  Strings objections(const FleetReport& report) const;
};

}  // namespace analyzer
