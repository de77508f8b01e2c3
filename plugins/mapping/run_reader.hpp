// Reads the files of one unit into one run.
#pragma once

#include "mapping/mapping.hpp"

namespace mapping {

void read_run(const Mapping& mapping, const sdk::Call& call, const sdk::Unit& unit);

}  // namespace mapping
