// The conformance kit: it tries a plugin in the ways in which users and their files will.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plugin/plugin_info.hpp"
#include "worker/watchdog.hpp"

namespace analyzer {

// Another format, whose sample the plugin must leave alone.
struct OtherFormat {
  PluginInfo plugin;
  std::string sample;
};

struct CheckSettings {
  PluginInfo plugin;  // it may have a problem
  Strings samples;
  std::vector<OtherFormat> neighbours;
  WorkerLimits limits;
  bool strict = false;  // a damaged sample may not cause an exception or a broken rule either
};

struct CheckResult {
  enum Status { passed, failed, skipped };

  Status status = passed;
  std::string detail;
  std::string advice;  // after a failure: how to fix it
};

// Runs the checks in turn, and tells of each as it ends.
void examine(const CheckSettings& settings,
             const std::function<void(std::string_view check, const CheckResult&)>& on_verdict);

}  // namespace analyzer
