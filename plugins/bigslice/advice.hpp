// Advice on the host's findings, in terms of bigslice's API and settings.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace bigslice {

// Returns an empty string to keep the host's own advice.
std::string advise(const analyzer::sdk::Case& found);

}  // namespace bigslice
