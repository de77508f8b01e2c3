// Saves a result as JSON, which is also the output of --format=json, and loads it again.
#pragma once

#include <vector>

#include "input/source.hpp"
#include "model/format_rows.hpp"
#include "model/result.hpp"

namespace analyzer {

constexpr std::int64_t json_schema_version = 1;

void save_json(const Result& result, unsigned threads, const ByteSink& write);

// Judges by the first keys, since another tool's JSON may have `schema_version` and `runs` too.
bool is_saved_json(Source& source);

// Returns the runs and errors. The host's reports come without titles. Throws if the file is
// damaged, because a part of a result must not be mistaken for the whole.
Result load_json(Source& source, const std::string& path);

// Parses what evidence_text() wrote.
std::vector<Fact> parse_evidence(std::string_view json_text);

}  // namespace analyzer
