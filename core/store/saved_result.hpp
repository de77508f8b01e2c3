// Loads a saved JSON or SQLite file, checks it, and returns the same Result that the original input
// would have given.
#pragma once

#include <functional>

#include "input/entry.hpp"
#include "model/result.hpp"

namespace analyzer {

// The end of the note that a saved result gets under --price or --slots.
constexpr const char* price_is_saved = ": --price and --slots do not change a saved result";

bool is_saved_result(const Entry& file);

// Analyses a saved run again, for --where and --group-by. May add to `messages`, and throws
// std::runtime_error if the run cannot be analysed.
using Reanalyser = std::function<RunResult(const RunResult& saved, Result& messages)>;

// Loads the runs in a saved result. Each run keeps only the reports that `selection` asks for.
Result load_saved_result(const Entry& file, const ReportSelection& selection,
                         const Reanalyser& reanalyse);

// Returns the message for a run that was saved with this slice, when another is asked for.
std::string saved_with_other_slice(const Slice& slice);

}  // namespace analyzer
