// Presents a tar or zip archive as a folder of the input tree.
#pragma once

#include "input/entry.hpp"

namespace analyzer {

// Returns the top folder of an archive, which may be compressed, or null if `file` is no archive.
// No member is written to disk under its own name, and symbolic links are left out. Adds the number
// of members to `members_listed`, and throws if the archive exceeds `input_limits`.
EntryPtr archive_entry(const EntryPtr& file, std::uint64_t& members_listed);

}  // namespace analyzer
