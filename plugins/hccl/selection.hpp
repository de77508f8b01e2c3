// The plugin's `probe` and `locate`. They find the parts of profiles (rank folders and merged
// files) under each INPUT, and group them into units of work.
#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace hccl {

namespace sdk = analyzer::sdk;

int probe(const sdk::Entry& entry);
// Recognises a compressed database whose list of tables continues beyond what probe() unpacks.
int probe_further(const sdk::Entry& file);

// A unit is either one file that is read alone, or the folder that names the run, followed by the
// rank folders and the files of msprof-analyze's output.
std::vector<sdk::Unit> select_profiles(const sdk::Call& call,
                                       const std::vector<sdk::Claim>& claims);

}  // namespace hccl
