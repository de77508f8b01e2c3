// The plugin's own reports (summary, workitems, processes and job), as tables or in the classic
// layout.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

std::vector<sdk::Report> declared_reports();

// These write the reports that `options` asks for. The job's rows must already be sorted.
void write_tables(const Job& job, const Options& options, sdk::Run& run);
void write_classic(const Job& job, const Options& options, const sdk::Run& run);

}  // namespace ducc
