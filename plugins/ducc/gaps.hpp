#pragma once

#include "ducc/job.hpp"

namespace ducc {

// Warns where the files that were read are sound, and yet not the whole of one job.
void warn_of_gaps(const Job& job, const sdk::Entry& input, const Options& options,
                  sdk::Sink& warnings);

}  // namespace ducc
