// Reads the small files and tables beside the records: each communicator's role, and how the job is
// split.
#pragma once

#include <map>
#include <string>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// Maps a communicator's suffix to its role in the parallelism: "tp", "dp", "pp"...
using Roles = std::map<std::string, std::string>;

// Reads communication_group.json, or the same list in a merged database. Old data has no roles.
// Existing roles are kept.
void read_group_file(const sdk::Entry& file, Roles& roles, sdk::Sink& warnings);
// Reads a rank's profiler_metadata.json in the same way. Its parallelism sizes become settings.
// A timeline database repeats that file, and a merged database repeats the sizes.
void read_metadata(const sdk::Entry& file, Roles& roles, sdk::Run& run);

}  // namespace hccl
