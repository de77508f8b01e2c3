// Writes the profiler's own output: its files in --output-directory, or one of them to stdout.
#pragma once

#include <analyzer/sdk.hpp>

#include "spark/options.hpp"
#include "spark/views/views.hpp"

namespace spark {

// `named` are the reports that the user asked for.
Needs classic_needs(const Options& options, const std::vector<const View*>& named);
void write_classic(const Options& options, const std::vector<const View*>& named, Applications apps,
                   sdk::Run& run);

}  // namespace spark
