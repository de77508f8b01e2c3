// The plugin's options, most of which are DuccPerfStats's flags.
#pragma once

#include <string>
#include <vector>

#include <analyzer/sdk.hpp>

namespace ducc {

namespace sdk = analyzer::sdk;

std::vector<sdk::Option> declared_options();

// The options and reports that the user asked for. They apply to every job.
struct Options {
  // Throws UsageError for a wrong value.
  explicit Options(const sdk::Call& call);

  bool wants_history() const { return processes || job; }

  bool summary, workitems, processes, job;  // which reports are wanted
  bool classic, tabs;
  bool shows_items = false;  // `workitems` is wanted, or only common reports are
  std::optional<std::string> log_folder, ducc_home;
  std::optional<std::string> job_folder, job_id;  // --job as typed, and its last component
  std::string_view sort_key;                      // empty for each report's default
  sdk::Figure now_ms;
};

}  // namespace ducc
