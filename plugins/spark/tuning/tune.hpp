// The plugin's two callbacks for `analyzer tune`.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace spark {

// Merges the findings' suggestions, checks what the user set, and makes the result fit together.
analyzer::sdk::Suggestions tune(const analyzer::sdk::Tuning& tuning);

// Returns a properties file for spark-submit.
std::string write_properties(const analyzer::sdk::Tuning& tuning);

}  // namespace spark
