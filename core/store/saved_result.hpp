// A result that was saved as JSON or SQLite, as an INPUT.
#pragma once

#include "engine/messages.hpp"

namespace analyzer {

bool is_saved_result(const Entry& file);

// Its runs, with those of the wanted reports that it has.
Result load_saved_result(const Entry& file, const ReportSelection& wanted);

// For a run that was saved with this slice, when another one is asked for.
std::string saved_with_other_slice(const Slice& slice);

}  // namespace analyzer
