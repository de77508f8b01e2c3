// A worker's step in the scanner's walk: what some files and folders are.
#pragma once

#include "engine/messages.hpp"
#include "engine/prober.hpp"

namespace analyzer {

// It enters an archive, but leaves a folder on disk to the parent.
Sights look_at(const LookRequest& request, Prober& prober, InputTree& tree);

}  // namespace analyzer
