#pragma once

#include "hccl/output.hpp"
#include "hccl/profile.hpp"

namespace hccl {

// Merges the ranks' own files as `msprof-analyze cluster` does, for each kind of file that the
// profile does not have merged already.
void merge_ranks(const Profile& profile, Output& output);

}  // namespace hccl
