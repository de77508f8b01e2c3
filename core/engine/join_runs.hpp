// Completes a workflow's tasks from the batch system's records of the same jobs.
#pragma once

#include "model/run.hpp"

namespace analyzer {

// Gives each task of `run` what only its job in `records` has: requests, usage, a machine, or the
// reason for a failure. The task's attribute `batch_job_id` is the job's name. Returns how many
// tasks found their job.
std::size_t complete_tasks(Run& run, const Run& records);

}  // namespace analyzer
