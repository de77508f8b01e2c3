#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/run_info.hpp"

namespace analyzer {

constexpr std::size_t default_slowest_rows = 20;

// What the user may choose about the common reports.
struct ReportOptions {
  std::size_t slowest_rows = default_slowest_rows;
  std::vector<std::int64_t> slots;  // for `scaling`; if none, multiples of the run's own
  bool findings = false;            // they are wanted, whether or not their report is
  bool parts_of_run_only = false;   // the screen shows no more of `parts`
  Slice slice;
  std::optional<double> price;  // of a core-hour
};

}  // namespace analyzer
