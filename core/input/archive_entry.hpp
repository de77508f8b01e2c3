#pragma once

#include "input/entry.hpp"

namespace analyzer {

// The top folder of a tar or zip archive, compressed or not, or null if the file is something else.
// Nothing is unpacked under a name, and symbolic links are left out.
// It adds its members to `members_listed`, and throws beyond the input_limits.
EntryPtr archive_entry(const EntryPtr& file, std::uint64_t& members_listed);

}  // namespace analyzer
