// Maps a DUCC job onto the common model. Each work item is a task of the group "work items", on the
// node that processed it, and starts when a thread took it up. DUCC keeps no record of earlier
// attempts. Annotators are groups that have only totals. A process is two events on its node: its
// initialisation, and its run, which carries its metrics.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

void add_to_model(const Job& job, const sdk::Entry& input, sdk::Run& run);
// Sets the run's times, outcome, attributes and settings.
void describe_run(const Job& job, sdk::Run& run);

}  // namespace ducc
