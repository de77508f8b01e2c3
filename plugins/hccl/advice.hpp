// Advice on the host's findings, in terms of Ascend's tools and training frameworks.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace hccl {

// Returns an empty string to keep the host's own advice.
std::string advise(const analyzer::sdk::Case& found);

}  // namespace hccl
