// The report `efficiency`, which sets what tasks used against what they requested.
#pragma once

#include "reports/run_analysis.hpp"

namespace analyzer {

bool has_efficiency(const Run& run);
Table efficiency_report(RunAnalysis& analysis);

}  // namespace analyzer
