// --fail-on
#pragma once

#include <optional>
#include <string>

#include "model/result.hpp"

namespace analyzer {

struct Gate {
  // Throws UsageError.
  static Gate of(const Strings& values);

  std::optional<Severity> severity;
  std::optional<double> slowdown;  // 0.1 for 10%

  // Returns why the result does not pass, or nothing. Its tables must still be whole.
  Strings failures(const Result& result) const;
};

}  // namespace analyzer
