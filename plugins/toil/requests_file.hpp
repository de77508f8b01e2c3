// Writes the requests that `analyzer tune` suggests, in the workflow's own language.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace toil {

// Returns a Python module, a file of CWL overrides, or the runtime sections of WDL tasks.
std::string write_requests(const analyzer::sdk::Tuning& tuning);

}  // namespace toil
