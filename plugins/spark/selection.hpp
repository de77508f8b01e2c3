#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

namespace spark {

// Applies the profiler's filters. Each log that is left is a unit, or with --combined all are one.
std::vector<analyzer::sdk::Unit> select_logs(const analyzer::sdk::Call& call,
                                             const std::vector<analyzer::sdk::Claim>& claims);

}  // namespace spark
