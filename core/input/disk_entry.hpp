// Presents the files and folders on disk as entries of the input tree.
#pragma once

#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Throws unless the path is a file or a folder. Folders are listed on demand. A listing leaves out
// FIFOs, devices, and links that would form a cycle.
EntryPtr disk_entry(const std::string& path);

// Returns whether the path `child` is a symbolic link to `folder` or to a folder above it.
bool is_link_cycle(const std::string& folder, const std::string& child);

}  // namespace analyzer
