// Reports the facts about the run as a whole to the host, including what its log lacks.
#pragma once

#include <analyzer/sdk.hpp>

#include "spark/application/application.hpp"
#include "spark/log/layout.hpp"

namespace spark {

// Call it as soon as the event is read, since the host learns from the settings what to mask.
void describe_settings(const EnvironmentUpdate& environment, sdk::Run& run);

// Reports the name, times, outcome, attributes and session settings. Warns of an incomplete log.
void describe_run(const Application& app, const sdk::Entry& input, sdk::Run& run);
// Tells a watch whether the application has ended.
void describe_state(const Application& app, const Log& log, sdk::Run& run);

}  // namespace spark
