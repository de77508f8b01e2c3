// --where and --group-by change the model itself, so that all analysis sees only the slice.
#pragma once

#include "base/strings.hpp"
#include "model/run.hpp"

namespace analyzer {

// Throws UsageError for one that no run could answer.
void check_slice(const Slice& slice);
// Gives notes for the user. Throws std::runtime_error for one that this run cannot answer.
Strings take_slice(Run& run, const Slice& slice);

}  // namespace analyzer
