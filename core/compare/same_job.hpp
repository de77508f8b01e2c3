// Tells whether runs belong to one job, so that `analyzer tune` never mixes unrelated ones.
#pragma once

#include "model/result.hpp"

namespace analyzer {

// Returns why `other` is no run of the same job as `run`, or an empty string if it is. Both need
// the reports `groups` and `breakdown`.
std::string why_other_job(const RunResult& run, const RunResult& other);

}  // namespace analyzer
