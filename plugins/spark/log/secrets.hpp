// Decides which properties are redacted, by the profiler's rules.
#pragma once

#include <string_view>

namespace spark {

constexpr std::string_view redacted = "*********(redacted)";

// Only the name decides. Spark also redacts some properties when it writes the log, but which ones
// depends on its release and settings.
bool is_secret(std::string_view property);

}  // namespace spark
