// A result that --format=json wrote earlier.
#pragma once

#include "entry.hpp"
#include "result.hpp"

namespace analyzer {

// By its first key, which none of the formats that plugins read is known to have.
bool is_saved_result(const Entry& file);

// Its runs, with their settings, findings, warnings and these reports. It throws if the file is
// damaged, as a part of a result must not pass for the whole.
std::vector<RunResult> read_saved_result(const Entry& file, const Words& reports);

}  // namespace analyzer
