// The part of the summary screen that `--watch` adds: how far the job has come, and which tasks are
// running. Each function needs a run that has its `live`.
#pragma once

#include "render/text/screen.hpp"

namespace analyzer {

// Returns a text such as "Running for 1m 02s. 340 tasks have finished, and 8 are running."
std::string progress_sentences(const RunResult& run);

void write_live_status(const RunResult& run, const Screen& screen);

}  // namespace analyzer
