// Collects what each group's tasks requested and used. The rules about requests and `analyzer tune`
// both size a request from these figures, which the report `usage` holds.
#pragma once

#include <map>
#include <string>

#include "reports/run_analysis.hpp"

namespace analyzer {

// The report's columns say what each figure means. A figure that is not recorded is 0.
struct Usage {
  std::string group, key;
  double samples = 0, longest_ns = 0;
  double memory_samples = 0, peak_bytes = 0;
  double core_samples = 0, peak_cores = 0;
  double requested_bytes = 0, requested_cores = 0, requested_ns = 0, requested_disk = 0;
  double total_ns = 0, core_hours = 0, gib_hours = 0;
  double out_of_memory = 0, too_few_bytes = 0;
  double out_of_time = 0, too_few_ns = 0;
  std::string doubt, details;

  // Adds the same group's figures from an earlier run. The requests stay those of the later one.
  void add_earlier(const Usage& earlier);
};

// A shorter task's CPU time is mostly start-up, so it says little about the cores that it needs.
constexpr double min_core_sample_ns = 10e9;

// Returns whether the run's tasks can request "memory", "cores" or "time".
bool can_request(const RunInfo& run, std::string_view what);

// The groups, by their names.
struct Usages : std::map<std::string, Usage, std::less<>> {};

// Returns whether the run has the metrics that requests are sized from.
bool has_usage(const Run& run);

Table usage_report(RunAnalysis& analysis);
Table usage_table(const Usages& usages);
Usage usage_in(const Row& row);

}  // namespace analyzer
