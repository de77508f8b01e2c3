// -o never replaces an input. The refusals throw UsageError where it would.
#pragma once

#include "fleet/fleet.hpp"
#include "model/result.hpp"

namespace analyzer {

// Whether the path is one of the result's inputs, or of the files that were read for it.
bool is_input(const std::string& path, const Result& result);
void refuse_to_replace_input(const std::string& path, const Result& result);
// JSON or CSV within an INPUT that is no result of ours. A plugin may have used only its name, or
// need it only for another report.
void refuse_to_replace_others_data(const std::string& path, const Strings& inputs);
// A fleet keeps no list of the files that it reads, so there any file within a run counts.
void refuse_to_replace_part_of(const fleet::Found& found, const std::string& output);

}  // namespace analyzer
