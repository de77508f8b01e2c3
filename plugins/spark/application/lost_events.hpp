// Detects events that are missing from a log. Spark silently drops events when its listener queue
// is full, but the remaining events imply which others should exist.
#pragma once

#include <string>
#include <vector>

#include "spark/application/application.hpp"

namespace spark {

// Returns one sentence for each sign of a lost event. Call it after the last event.
std::vector<std::string> signs_of_lost_events(const Application& app);

}  // namespace spark
