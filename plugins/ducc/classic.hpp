// The classic layout: the output of DUCC's own tool, DuccPerfStats.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

// Writes the reports that `options` asks for. The job's rows must already be sorted.
void write_classic(const Job& job, const Options& options, const sdk::Run& run);

}  // namespace ducc
