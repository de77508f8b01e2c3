// Implements --group-by.
#pragma once

#include "model/run.hpp"
#include "reports/slice/syntax.hpp"

namespace analyzer {

// Moves each task to the group that the rule names. Other events keep their groups.
void regroup(Run& run, const GroupingRule& rule);

}  // namespace analyzer
