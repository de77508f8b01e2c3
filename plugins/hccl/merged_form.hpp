// Reads a file that `msprof-analyze cluster` has already merged from the ranks' files.
#pragma once

#include "hccl/communication_file.hpp"
#include "hccl/output.hpp"

namespace hccl {

// The file's totals are copied, except for old-style totals, which have no suffix and mix the
// communicators of a rank set. Those are rebuilt from the records.
void read_merged(const CommunicationFile& file, Output& output);

}  // namespace hccl
