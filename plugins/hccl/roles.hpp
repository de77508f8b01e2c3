// The small files beside the records: what each communicator is for, and how the job is split.
#pragma once

#include <map>
#include <string>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

// "tp", "dp", "pp"... by suffix.
using Roles = std::map<std::string, std::string>;

// These two keep the roles that are there already.
// communication_group.json, which has no roles in old data.
void read_group_file(const sdk::Entry& file, Roles& roles, sdk::Sink& warnings);
// A rank's profiler_metadata.json. Its sizes of parallelism become the run's settings.
void read_metadata(const sdk::Entry& file, Roles& roles, sdk::Run& run);

}  // namespace hccl
