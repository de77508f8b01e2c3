#pragma once

#include <vector>

#include "activity.hpp"
#include "library.hpp"
#include "messages.hpp"
#include "tree.hpp"

namespace analyzer {

// Walks one INPUT from the top down, and asks each plugin about each entry. It never enters a
// folder that is claimed, nor one whose name begins with a dot. `libraries` are the request's.
Claims find_claims(const ClaimRequest& request, const std::vector<const Library*>& libraries,
                   InputTree& tree, Activity& activity);

}  // namespace analyzer
