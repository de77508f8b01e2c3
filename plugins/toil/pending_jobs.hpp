// Finds the jobs that a running workflow has yet to finish, for `--watch`. The store has a
// description of each, which lists its successors. Following those from the root job shows which
// jobs are ready, as Toil's own restart does. Whether a ready job has left the batch system's queue
// is known only to the leader.
#pragma once

#include "toil/records.hpp"

namespace toil {

// `top` is the store's folder. A description that cannot be read is passed over, since the workers
// replace and delete them all the time.
std::vector<PendingJob> read_pending_jobs(const sdk::Entry& top,
                                          const std::vector<StatsFile>& files);

}  // namespace toil
