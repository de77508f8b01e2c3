// Saves a result as one SQLite file, and loads it again.
#pragma once

#include <functional>

#include "model/format_rows.hpp"
#include "model/result.hpp"

namespace analyzer {

// Only a result with runs can be loaded again. The first form fills an empty file, which no other
// program may use meanwhile, and throws SqlError. The second takes a further copy, as for a pipe.
void save_database(const Result& result, const std::string& path);
void save_database(const Result& result, const ByteSink& write);

// Judges by the file's first bytes.
bool is_saved_database(std::string_view head);

// Says whether to load the rows of a report. Other reports are returned without their rows.
using ReportFilter = std::function<bool(const RunInfo& run, const Table& report)>;

// Returns the runs, without their lists of findings, and the errors. A table that is damaged or was
// edited gives the rows that it has, with a warning. Throws if no run can be read.
Result load_database(std::string_view bytes, const std::string& path, const ReportFilter& is_needed,
                     bool with_model);

}  // namespace analyzer
