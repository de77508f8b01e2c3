// Writes the plugin's own reports, in Toil's units.
#pragma once

#include <vector>

#include "toil/options.hpp"
#include "toil/summary.hpp"

namespace toil {

std::vector<sdk::Report> declared_reports();

bool wants_summary_reports(const sdk::Call& call);
// These two functions write only the reports that the user requested.
void write_summary_reports(const sdk::Call& call, const Summary& summary, const Options& options,
                           sdk::Run& run);
void write_record_reports(const sdk::Call& call, const Store& store, sdk::Run& run);

// Call it for saved output, which has no records of individual jobs or workers.
void mark_record_reports_unavailable(sdk::Run& run);

}  // namespace toil
