// What the scanner can tell of a JSON file without any plugin.
#pragma once

#include <string>

#include "base/strings.hpp"
#include "input/entry.hpp"

namespace analyzer {

// No plugin can recognise a log that is cut off in its first record, or that passes a limit there.
// This names such a problem. It is empty for any other file, JSON or not.
std::string problem_in_first_json_record(const Entry& file);

// For a trace that --format=trace wrote, the plugins that read its runs. Otherwise it is empty.
Strings plugins_of_exported_trace(const Entry& file);

}  // namespace analyzer
