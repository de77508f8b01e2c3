// Records figures about the whole run as its attributes, for the advice and `analyzer tune`. A
// setting applies to every stage, so a change that suits one stage is checked against these.
#pragma once

#include <analyzer/sdk.hpp>

#include "spark/model/stage_facts.hpp"

namespace spark {

void describe_tuning_facts(const Application& app, const StageCatalogue& stages,
                           analyzer::sdk::Run& run);

}  // namespace spark
