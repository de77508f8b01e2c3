// Records what a mapping's advice and settings need to know about each group of finished tasks.
#pragma once

#include "mapping/tasks.hpp"

namespace mapping {

// Throws Mistake if settings.doubt reads anything but `duration` and the mapping's metrics.
void check_doubt(const Mapping& mapping);

// Sets each group's attributes "request_details" and "usage_doubt". The first has words such as
// "least_nodes=2", for the mapping's settings.group_metrics.
void describe_groups(const Mapping& mapping, const Tasks& tasks, sdk::Run& run);

}  // namespace mapping
