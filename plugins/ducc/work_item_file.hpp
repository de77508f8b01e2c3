// Reads a file of work items, in any of the layouts that DUCC versions have written.
#pragma once

#include "ducc/files.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

// Adds the file's records to `items`, and warns of any that are damaged.
void read_work_items(const File& file, WorkItems& items, sdk::Sink& warnings);

}  // namespace ducc
