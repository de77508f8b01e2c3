// Reports the facts about the run as a whole to the host, including what its log lacks.
#pragma once

#include <analyzer/sdk.hpp>

#include "spark/application/application.hpp"

namespace spark {

// Call it as soon as the event is read, since the host learns from the settings what to mask.
void describe_settings(const EnvironmentUpdate& environment, sdk::Run& run);

// Reports the name, times, outcome, attributes and session settings. Warns of an incomplete log.
void describe_run(const Application& app, const sdk::Entry& input, sdk::Run& run);

}  // namespace spark
