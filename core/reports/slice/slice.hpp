// Applies --where and --group-by. They change the run itself, so all analysis sees only the slice.
#pragma once

#include "base/strings.hpp"
#include "model/run.hpp"

namespace analyzer {

// Throws UsageError if the slice is malformed, whatever the run.
void check_slice(const Slice& slice);
// Returns notes for the user. Throws std::runtime_error if the slice does not fit this run.
Strings take_slice(Run& run, const Slice& slice);

}  // namespace analyzer
