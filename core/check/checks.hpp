// The single checks, and what they share.
#pragma once

#include "check/conformance.hpp"
#include "engine/engine.hpp"
#include "engine/scanner.hpp"

namespace analyzer {

CheckResult check_descriptor(const CheckSettings& settings);
CheckResult check_symbols(const CheckSettings& settings);

CheckResult check_accepts(const CheckSettings& settings);
CheckResult check_declines(const CheckSettings& settings);

CheckResult check_reports(const CheckSettings& settings);
CheckResult check_repeatable(const CheckSettings& settings);
CheckResult check_jobs(const CheckSettings& settings);

CheckResult check_empty(const CheckSettings& settings);
CheckResult check_cut(const CheckSettings& settings);
CheckResult check_corrupt(const CheckSettings& settings);

// Runs the plugin as `analyzer --plugin` would, in workers of its own.
class PluginRunner {
 public:
  explicit PluginRunner(const CheckSettings& settings, unsigned cores = 1);

  // What the plugin claims in `input`, alone or against a `rival`.
  Scan probe(const std::string& input, const PluginInfo* rival = nullptr);
  // With all reports, and then in the classic layout if there is one.
  Result analyse(const std::string& input);

 private:
  Result analyse(const std::string& input, const ReportSelection& wanted);

  const PluginInfo& plugin_;
  Engine engine_;
};

// A command that shows the failure to a debugger.
std::string debugger_command(const PluginInfo& plugin, const std::string& input);

}  // namespace analyzer
