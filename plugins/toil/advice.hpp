// Toil-specific advice for the host's findings.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace toil {

// The run attribute that names the workflow's language: "Python", "CWL" or "WDL".
constexpr std::string_view language_attribute = "workflow_language";
// The group attribute that has the most memory that one of its jobs reached, in whole MiB.
constexpr std::string_view peak_memory_attribute = "peak_memory_mib";

// A job that used fewer cores may have run in Docker, whose CPU time Toil does not see.
constexpr double min_plausible_cores = 0.1;

// Returns what to change, or an empty string. It never suggests a setting that is already on.
std::string advise(const analyzer::sdk::Case& finding);

}  // namespace toil
