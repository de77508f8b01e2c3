// Lets a plugin's `locate` turn its claims into units. It may merge claims, drop some, or add more.
#pragma once

#include "engine/scan_types.hpp"
#include "engine/worker_context.hpp"
#include "model/result.hpp"

namespace analyzer {

struct Located {
  std::vector<Unit> units;
  std::vector<InputError> errors;
};

struct LocateJob {
  using Reply = Located;
  using State = WorkerContext;

  PluginRef plugin;
  OptionValues options;
  ReportSelection selection;
  std::vector<Claim> claims;
  bool in_fleet = false;

  JobInfo info() const { return {JobInfo::probe, {plugin}}; }
  Located run(WorkerContext& context) const {
    return locate(context.use_plugin({plugin}), context);
  }
  Located locate(const Library& library, WorkerContext& context) const;
};

// A fleet accounts for every file. This returns the plugin's errors, and an entry for each claim
// that is in no unit and has no error.
std::vector<Skipped> skipped_by(const Located& located, const std::vector<Claim>& claims);

}  // namespace analyzer
