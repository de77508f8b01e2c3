#pragma once

#include "ducc/job.hpp"

namespace ducc {

std::vector<sdk::Report> declared_reports();

// Those that `options` wants, with their rows in the job's order.
void write_tables(const Job& job, const Options& options, sdk::Run& run);

}  // namespace ducc
