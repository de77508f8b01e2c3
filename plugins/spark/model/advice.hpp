#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace spark {

// What to change about one of the host's findings. It suggests nothing that the run has on already.
std::string advise(const analyzer::sdk::Case& found);

}  // namespace spark
