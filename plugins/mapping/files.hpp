// Recognises a mapping's files, and groups them into runs.
#pragma once

#include "mapping/mapping.hpp"

namespace mapping {

// Returns whether the file's first character is that of a JSON object or list.
bool starts_as_json(const sdk::Entry& file);

int probe(const Mapping& mapping, const sdk::Entry& entry);
int probe_further(const Mapping& mapping, const sdk::Entry& file);
// For a mapping with `one_run`. A unit of the files in a folder has that folder as its first entry.
std::vector<sdk::Unit> join_files(const std::vector<sdk::Claim>& claims);

}  // namespace mapping
