// Words the fixes for the host's findings in PyTorch's terms.
#pragma once

#include <analyzer/sdk.hpp>

namespace pytorch {

std::string advise(const analyzer::sdk::Case& found);

}  // namespace pytorch
