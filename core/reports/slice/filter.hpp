#pragma once

#include "model/run.hpp"
#include "reports/slice/syntax.hpp"

namespace analyzer {

// Leaves the events that meet all conditions, and of the rest of the run what concerns those.
void keep_matching(Run& run, const std::vector<Condition>& conditions);

}  // namespace analyzer
