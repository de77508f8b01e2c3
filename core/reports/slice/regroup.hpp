#pragma once

#include "model/run.hpp"
#include "reports/slice/syntax.hpp"

namespace analyzer {

// Gives each task the group that the rule names. Other events keep theirs.
void regroup(Run& run, const GroupingRule& rule);

}  // namespace analyzer
