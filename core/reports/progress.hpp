// Measures the progress of a run that may not have ended, for `--watch`.
#pragma once

#include "model/run.hpp"

namespace analyzer {

LiveRun measure_progress(const Run& run);

}  // namespace analyzer
