// Which plugin made a probing fail. They share a worker, so the one whose code ran may be the
// victim of another's stray write, thread or leak.
#pragma once

#include "engine/messages.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// The same failure, or one that names the plugin that is really to blame. The request has one path.
Failure with_culprit(WorkerPool& pool, LookRequest request, Failure failure);

}  // namespace analyzer
