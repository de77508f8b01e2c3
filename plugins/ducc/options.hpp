// DuccPerfStats's flags, and the reports that they apply to.
#pragma once

#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

namespace ducc {

namespace sdk = analyzer::sdk;

std::vector<sdk::Option> declared_options();

// What the user wants of each job.
struct Options {
  // A wrong value throws UsageError.
  explicit Options(const sdk::Call& call);

  bool wants_history() const { return processes || job; }

  bool summary, workitems, processes, job;  // the reports
  bool classic, tabs;
  bool shows_items = false;  // in `workitems`, or in the common reports if those are all
  std::optional<std::string> log_folder, ducc_home;
  std::optional<std::string> job_folder, job_id;  // --job as typed, and its last part
  std::string_view sort_key;                      // empty for each report's default
  sdk::Figure now_ms;
};

}  // namespace ducc
