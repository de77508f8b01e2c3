// Decides which existing files -o may replace or delete. An input is never one of them: the
// refuse_ functions throw UsageError if it would be.
#pragma once

#include "engine/catalog.hpp"
#include "fleet/fleet.hpp"
#include "model/result.hpp"

namespace analyzer {

void refuse_to_replace_input(const std::string& path, const Result& result);
// Protects a JSON or CSV file within an input folder, unless we wrote it. Even if the file was not
// read, a plugin may have used its name, or may need it for another report.
void refuse_to_replace_data_in_input(const std::string& path, const Strings& inputs);
// Protects every file within a fleet's runs, since a fleet keeps no list of the files it reads.
void refuse_to_replace_part_of(const fleet::Found& found, const std::string& output);

// Deletes an earlier result's reports from `folder`, so that they are not taken for part of the new
// result. Only a file that has a report's name and starts like our output is deleted.
void remove_stale_reports(const std::string& folder, const Strings& written, const Result& result,
                          Catalog& catalog);

}  // namespace analyzer
