#pragma once

#include "fleet/jobs.hpp"

namespace analyzer::fleet {

// The jobs that lost any slot time, the worst first.
Table waste_report(const std::vector<Job>& jobs, const ReportOptions& options);

}  // namespace analyzer::fleet
