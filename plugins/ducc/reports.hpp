// The plugin's own reports, as tables: summary, workitems, processes and job.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

std::vector<sdk::Report> declared_reports();

// Writes the reports that `options` asks for. The job's rows must already be sorted.
void write_tables(const Job& job, const Options& options, sdk::Run& run);

}  // namespace ducc
