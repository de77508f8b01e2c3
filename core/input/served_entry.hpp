// Files that another process serves, as the cluster job does those of Hadoop's file systems.
// sdk/python/file_server.py is the other side, and describes the messages.
#pragma once

#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Whether $ANALYZER_FILE_SERVER names its socket. Every path is then the server's.
bool files_are_served();

// Throws if there is none.
EntryPtr served_entry(const std::string& path);

}  // namespace analyzer
