// Analyses one run's model: it takes the slice, builds the selected reports and runs the diagnosis.
// The model comes from a plugin or from a saved database.
#pragma once

#include <vector>

#include "model/result.hpp"
#include "model/run.hpp"
#include "tuning/run_tuning.hpp"

namespace analyzer {

struct RunSource {
  Run& model;  // --where and --group-by modify it
  std::vector<OfferedReport> offered;
  std::vector<Table> plugin_tables;
  Adviser advise;
  Tuner tune;
};

// Returns the common reports followed by the plugin's. A plugin's report hides a common one of the
// same name.
std::vector<OfferedReport> with_common_reports(const std::vector<OfferedReport>& plugin_reports);

// Adds notes and errors about unavailable reports to `messages`. Throws std::runtime_error if the
// run cannot answer --where or --group-by.
RunResult analyse_run(RunSource source, const ReportSelection& selection, unsigned threads,
                      Result& messages);

// Returns only reports, findings and warnings. `names` are common reports that the run can give.
RunResult build_common_reports(const Run& run, const Strings& names,
                               const ReportOptions& options = {}, unsigned threads = 1,
                               const Adviser& advise = {}, const Tuner& tune = {});

}  // namespace analyzer
