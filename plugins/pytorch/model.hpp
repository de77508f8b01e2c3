// Maps the ranks' traces onto the common model.
//
// Only collectives are tasks. The rule for a late rank takes the gaps between a rank's tasks for
// its own work, and other kernels would fill those gaps. Those kernels are events of the kind
// `kernel` on their streams, unless the run has no collectives. A rank that has no device events
// computes in its outermost operators, so these stand in for its kernels. Each step of a rank is a
// `step` event.
#pragma once

#include "pytorch/rank_trace.hpp"

namespace pytorch {

bool has_collectives(const RankTraces& ranks);

// Adds the events and resources, and returns the run's start and wall time. It frees the ranks'
// events as it goes, since the host keeps a copy.
sdk::RunInfo add_events(RankTraces& ranks, sdk::Run& run);

}  // namespace pytorch
