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

// Returns the plugin's errors, plus each claim that has neither a unit nor an error, since a fleet
// must account for every file. `claims` must not be empty.
std::vector<Skipped> skipped_by(const Located& located, const std::vector<Claim>& claims);

}  // namespace analyzer
