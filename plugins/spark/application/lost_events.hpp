// Finds the events that a log shows to be missing. Spark drops events without a mark when its
// listener queue is full, but the events that remain state what belongs with them.
#pragma once

#include <string>
#include <vector>

#include "spark/application/application.hpp"

namespace spark {

// One sentence for each sign of a loss. Call it after the last event.
std::vector<std::string> signs_of_lost_events(const Application& app);

}  // namespace spark
