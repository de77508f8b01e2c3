#pragma once

#include "ducc/job.hpp"

namespace ducc {

// What DuccPerfStats prints for the reports that `options` wants, with the rows in the job's order.
void write_classic(const Job& job, const Options& options, const sdk::Run& run);

}  // namespace ducc
