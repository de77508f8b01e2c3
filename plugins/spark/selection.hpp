// Selects which of the logs that the host found are read, by the profiler's filter flags.
#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace spark {

// Returns one unit for each log that passes the filters, or a single unit with --combined.
std::vector<analyzer::sdk::Unit> select_logs(const analyzer::sdk::Call& call,
                                             const std::vector<analyzer::sdk::Claim>& claims);

}  // namespace spark
