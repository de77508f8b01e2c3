// Warns when a job's files are valid, but some are missing, incomplete, or from another job.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

void warn_of_gaps(const Job& job, const sdk::Entry& input, const Options& options,
                  sdk::Sink& warnings);

}  // namespace ducc
