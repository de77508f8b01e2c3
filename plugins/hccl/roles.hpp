// Reads the small files beside the records: each communicator's role, and how the job is split.
#pragma once

#include <map>
#include <string>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// Maps a communicator's suffix to its role in the parallelism: "tp", "dp", "pp"...
using Roles = std::map<std::string, std::string>;

// Reads communication_group.json, which has no roles in old data. Existing roles are kept.
void read_group_file(const sdk::Entry& file, Roles& roles, sdk::Sink& warnings);
// Reads a rank's profiler_metadata.json in the same way. Its parallelism sizes become settings.
void read_metadata(const sdk::Entry& file, Roles& roles, sdk::Run& run);

}  // namespace hccl
