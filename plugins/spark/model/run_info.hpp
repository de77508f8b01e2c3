#pragma once

#include <analyzer/sdk.hpp>

#include "spark/application/application.hpp"

namespace spark {

// Call it as soon as the event is read, since the host learns from the settings what to mask.
void describe_settings(const EnvironmentUpdate& environment, sdk::Run& run);

// The run's name, times, outcome, attributes and settings, and a warning if it lacks its
// start or its end.
void describe_run(const Application& app, const sdk::Entry& input, sdk::Run& run);

}  // namespace spark
