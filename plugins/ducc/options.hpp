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
  std::optional<std::string> job_id, log_folder, ducc_home;
  std::string_view sort_key;  // empty for each report's default
  sdk::Figure now_ms;
};

}  // namespace ducc
