// Tells the profiles of many runs apart, where nothing but their folders and ranks does.
#pragma once

#include "selection.hpp"

namespace hccl {

// `parts` are ranks' folders and the files of merged outputs. The parts in one folder are of one
// run. So are those in several, as when each server has its own, unless a rank recurs or one of
// them has a merged output to itself.
std::vector<sdk::Unit> units_in_fleet(const std::vector<sdk::Entry>& parts);

}  // namespace hccl
