// Tunes a job from the reports `usage` and `tuning` of its runs, which may have been saved.
#pragma once

#include <optional>

#include "model/result.hpp"
#include "reports/usage.hpp"

namespace analyzer {

// What several runs suggest, before the plugin has made it fit together.
struct PooledRuns {
  Usages usages;
  Suggestions requests;
  Suggestions of_plugin;
  // The runs that had other settings than the latest, and what they suggested of the plugin's.
  std::size_t outdated_runs = 0;
  Suggestions outdated;
};

// `runs` are sorted with the latest first. For a single run, only `usages` is set.
PooledRuns pool_job(const std::vector<const RunResult*>& runs);

// Returns why the runs cannot be tuned and what to record, or an empty string if they can.
std::string why_not_tunable(const RunInfo& latest, const Suggestions& suggestions,
                            bool plugin_tunes);

// Returns paragraphs that say what was tuned, what that saves, and what could not be sized.
Strings summarise_tuning(const std::vector<const RunResult*>& runs, const PooledRuns& pooled,
                         const Suggestions& suggestions, std::optional<double> price);

// Returns a paragraph for each of the run's warnings that the suggestions do not fix.
Strings other_causes(const RunResult& run, const Suggestions& suggestions);

}  // namespace analyzer
