// Gathers one run's suggestions from its findings, its usage and its scaling, and has the plugin
// make them fit together. Each finding's advice is then worded again with the final values.
#pragma once

#include <functional>

#include "diagnosis/diagnosis.hpp"

namespace analyzer {

// Stands for a plugin's `tune`. It is empty if the plugin has none.
using Tuner = std::function<Suggestions(const Suggestions&)>;

// The evidence of a finding that lists the suggested settings that fix it, with spaces between.
constexpr const char* tuned_settings_fact = "tuned_settings";

// Returns the finding's title and message as one paragraph.
std::string describe_finding(const Finding& finding, const Terms& terms);

// Returns the final suggestions from the host's requests and the plugin's own suggestions.
Suggestions settle_suggestions(Suggestions requests, const Suggestions& of_plugin,
                               const Tuner& tune);

// Returns the rows of the report `tuning`. If `is_report_wanted` is false, it does only what the
// findings need, and the result is incomplete.
Suggestions tune_run(const RunAnalysis& analysis, std::vector<Finding>& findings,
                     const Adviser& advise, const Tuner& tune, bool is_report_wanted);

}  // namespace analyzer
