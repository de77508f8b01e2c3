#pragma once

#include "ducc/files.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

// Adds the records of a file that holds work items, in any layout, and warns of what is lost.
void read_work_items(const File& file, WorkItems& items, sdk::Sink& warnings);

}  // namespace ducc
