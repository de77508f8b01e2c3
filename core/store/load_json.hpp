// A result that --format=json wrote earlier.
#pragma once

#include "input/source.hpp"
#include "model/result.hpp"

namespace analyzer {

// By its first keys. Another tool's JSON may have a schema_version and runs too.
bool is_saved_json(Source& source);

// Its runs and errors. The host's reports have no titles. It throws if the file is damaged, as a
// part of a result must not pass for the whole.
Result load_json(Source& source, const std::string& path);

// The reverse of evidence_text().
std::vector<Fact> evidence_in(std::string_view json_text);

}  // namespace analyzer
