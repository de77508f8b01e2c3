// A folder that -o fills holds the tables of one result. Those of an earlier one would pass for
// part of it.
#pragma once

#include "base/strings.hpp"
#include "engine/catalog.hpp"

namespace analyzer {

// The files in the folder, other than `written`, that have a report's name and begin as a table of
// ours does. Every other file is the user's.
Strings earlier_tables(const std::string& folder, const Strings& written, Catalog& catalog);

}  // namespace analyzer
