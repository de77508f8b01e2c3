// Presents files that another process serves over a socket as entries of the input tree. The
// fleet's cluster job uses this to read Hadoop's file systems. sdk/python/cluster/FileServer.java
// is the server, and describes the protocol.
#pragma once

#include <string>

#include "input/entry.hpp"

namespace analyzer {

// Returns whether $ANALYZER_FILE_SERVER is set. If so, every path is read from that server.
bool files_are_served();

// Throws if the server has no such file or folder.
EntryPtr served_entry(const std::string& path);

}  // namespace analyzer
