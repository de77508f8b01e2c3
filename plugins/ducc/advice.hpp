// Advice on the host's findings, in terms of DUCC's job options.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace ducc {

// Returns an empty string to keep the host's own advice.
std::string advise(const analyzer::sdk::Case& found);

}  // namespace ducc
