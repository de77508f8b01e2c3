// The targets for the masking of secrets, which belong to the family `text`.
#pragma once

#include "fuzz/targets.hpp"

namespace fuzz {

std::vector<Target> secret_targets();

}  // namespace fuzz
