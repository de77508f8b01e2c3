// A run is a job. Each work item is a task of the group "work items", on the node that processed
// it, from the moment that a thread took it up. An earlier attempt at an item leaves no record, so
// it is no task. Annotators are groups with totals alone. A process is two events on its node: its
// initialisation, and its running, which carries its figures.
#pragma once

#include "ducc/job.hpp"

namespace ducc {

void add_to_model(const Job& job, const sdk::Entry& input, sdk::Run& run);
// The outcome, attributes and settings.
void describe_run(const Job& job, sdk::Run& run);

}  // namespace ducc
