// Reads the files of one unit into one run.
#pragma once

#include <deque>

#include "mapping/evaluator.hpp"

namespace mapping {

// Compiling the expressions takes longer than reading a small file. So the caller keeps the
// `evaluators`, which are empty at first, for the mapping's next run.
void read_run(const Mapping& mapping, std::deque<Evaluator>& evaluators, const sdk::Call& call,
              const sdk::Unit& unit);

}  // namespace mapping
