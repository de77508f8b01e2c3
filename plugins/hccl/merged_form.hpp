#pragma once

#include "hccl/communication_file.hpp"
#include "hccl/output.hpp"

namespace hccl {

// A file that msprof-analyze merged. Its totals are copied, unless they are the old kind that mixes
// the communicators of a rank set: those are rebuilt.
void read_merged(const CommunicationFile& file, Output& output);

}  // namespace hccl
