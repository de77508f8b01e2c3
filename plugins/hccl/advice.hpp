#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace hccl {

// What to change about one of the host's findings.
std::string advise(const analyzer::sdk::Case& found);

}  // namespace hccl
