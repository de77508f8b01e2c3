// The single checks, and what they share.
#pragma once

#include "check/conformance.hpp"
#include "engine/messages.hpp"
#include "engine/scanner.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

Verdict check_descriptor(const Examination& examination);
Verdict check_symbols(const Examination& examination);

Verdict check_accepts(const Examination& examination);
Verdict check_declines(const Examination& examination);

Verdict check_reports(const Examination& examination);
Verdict check_repeatable(const Examination& examination);
Verdict check_jobs(const Examination& examination);

Verdict check_empty(const Examination& examination);
Verdict check_cut(const Examination& examination);
Verdict check_corrupt(const Examination& examination);

// Runs the plugin as `analyzer --plugin` would, in workers of its own.
class Trial {
 public:
  explicit Trial(const Examination& examination, unsigned cores = 1);

  // What the plugin claims in `input`, alone or against a `rival`.
  Scan probe(const std::string& input, const PluginInfo* rival = nullptr);
  // With all reports, and then in the classic layout if there is one.
  Result analyse(const std::string& input);

 private:
  Result analyse(const std::string& input, const Wanted& wanted);

  const PluginInfo& plugin_;
  WorkerPool pool_;
};

// A command that shows the failure to a debugger.
std::string debugger_command(const PluginInfo& plugin, const std::string& input);

}  // namespace analyzer
