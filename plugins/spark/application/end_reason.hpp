#pragma once

#include <string>

#include "spark/log/events.hpp"

namespace spark {

// As Spark words it in its UI, with any stack trace.
std::string full_text(const EndReason& reason);
// One short line, with no ids of tasks or blocks, so that like failures read alike.
std::string summary(const EndReason& reason);

}  // namespace spark
