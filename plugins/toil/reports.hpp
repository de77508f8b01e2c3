// The plugin's own tables, in Toil's units.
#pragma once

#include <vector>

#include "toil/options.hpp"
#include "toil/summary.hpp"

namespace toil {

std::vector<sdk::Report> declared_reports();

bool wants_summary_reports(const sdk::Call& call);
// Each of these two writes those of its reports that are wanted.
void write_summary_reports(const sdk::Call& call, const Summary& summary, const Options& options,
                           sdk::Run& run);
void write_record_reports(const sdk::Call& call, const Store& store, sdk::Run& run);

// For saved output, which has no single jobs or workers.
void mark_record_reports_unavailable(sdk::Run& run);

}  // namespace toil
