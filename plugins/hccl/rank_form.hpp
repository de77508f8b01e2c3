// Reads the ranks' own files, and merges them as `msprof-analyze cluster` does.
#pragma once

#include "hccl/output.hpp"
#include "hccl/profile.hpp"

namespace hccl {

// Skips each kind of file (records or matrix) for which the profile already has a merged file.
void merge_ranks(const Profile& profile, Output& output);

}  // namespace hccl
