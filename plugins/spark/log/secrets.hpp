#pragma once

#include <string_view>

namespace spark {

constexpr std::string_view redacted = "*********(redacted)";

// By the property's name alone, as the profiler decides it. Spark redacts some as it writes the
// log, but which depends on its release and settings.
bool is_secret(std::string_view property);

}  // namespace spark
