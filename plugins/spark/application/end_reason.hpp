// Formats the reason why a task ended.
#pragma once

#include <string>

#include "spark/log/events.hpp"

namespace spark {

// Returns the text that Spark's UI shows, including any stack trace.
std::string full_text(const EndReason& reason);
// Returns one short line without task or block ids, so that similar failures have the same text.
std::string summary(const EndReason& reason);

}  // namespace spark
