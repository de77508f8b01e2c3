// A Toil run in the common model.
//
// A job attempt is a task, in the group of its job type. Its resource is its worker, which is one
// short-lived process and no machine: Toil records no host. A worker is also an event of kind
// `worker`, which before Toil 8.1 is the only trace of a failure. Starts exist only from 8.1 on.
// Saved --raw output gives each job type's totals and no events.
#pragma once

#include "toil/summary.hpp"

namespace toil {

void write_model(const Store& store, sdk::Run& run);
void write_model(const Summary& saved, sdk::Run& run);

}  // namespace toil
