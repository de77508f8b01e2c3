// Takes out of a group's key what changes between runs of one job. The host does this, and not the
// plugins, so that keys which were saved earlier still pair up with today's.
#pragma once

#include <string>

namespace analyzer {

// With '*' for each UUID, such as the one that a CWL tool gets anew in each run.
std::string without_random_ids(std::string key);

// With '*' for the name of each source file or Python module too.
std::string without_source_names(std::string key);

}  // namespace analyzer
