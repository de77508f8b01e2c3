// Implements `analyzer plugins check`, which runs a plugin on good, foreign and damaged input.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plugin/plugin_info.hpp"
#include "worker/watchdog.hpp"

namespace analyzer {

// Another plugin and its sample, which the plugin under test must not claim.
struct OtherFormat {
  PluginInfo plugin;
  std::string sample;
};

struct CheckSettings {
  PluginInfo plugin;  // may have failed to load
  Strings samples;
  std::vector<OtherFormat> other_formats;
  WorkerLimits limits;
  bool strict = false;  // also fail if a damaged sample causes an exception or breaks a rule
};

struct CheckResult {
  enum Status { passed, failed, skipped };

  Status status = passed;
  std::string detail;
  std::string advice;  // after a failure: how to fix it
};

// Runs the checks in order, and calls `on_verdict` as each one ends.
void run_checks(const CheckSettings& settings,
                const std::function<void(std::string_view check, const CheckResult&)>& on_verdict);

}  // namespace analyzer
