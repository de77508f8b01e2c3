#pragma once

#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Throws unless the path is a file or a folder. Folders are listed on demand,
// without FIFOs, devices, and links that lead back to a folder on the way to them.
EntryPtr disk_entry(const std::string& path);

// Whether the path `child` in this folder is such a link.
bool leads_back(const std::string& folder, const std::string& child);

}  // namespace analyzer
