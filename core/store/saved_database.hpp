// The lasting form of a result: its SQL tables in one SQLite file.
#pragma once

#include "store/schema.hpp"

namespace analyzer {

using ByteSink = std::function<void(std::string_view)>;

// Both give the bytes of the file. Only the first can be loaded again.
void save_database(const Result& result, const ByteSink& write);
void save_database(std::span<const Table> lists, const ByteSink& write);

// By the file's first bytes.
bool is_saved_database(std::string_view head);

// Whether the rows of a run's report are needed. The others get only their names and counts.
using ReportChoice = std::function<bool(const RunInfo& run, const Table& report)>;

// Its runs, with no list of findings, and its errors. A table that is damaged or was changed gives
// the rows that it has, and a warning that names `path`. It throws if no run can be read.
Result load_database(std::string_view bytes, const std::string& path, const ReportChoice& wanted);

}  // namespace analyzer
