// Which plugin made a probing fail. They share a worker, so the one whose code ran may be the
// victim of another's stray write, thread or leak.
#pragma once

#include <string>

#include "worker_pool.hpp"

namespace analyzer {

// Its library, or empty if no plugin is to blame.
std::string culprit_of(WorkerPool& pool, const ClaimRequest& request, const Failure& failure);

}  // namespace analyzer
