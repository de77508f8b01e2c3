// Finds the runs under some paths, for every command. The main process goes level by level and has
// the workers probe each path, so the walk is parallel and survives a plugin's fault. A file that
// several paths or links lead to is found once.
#pragma once

#include <set>

#include "engine/request.hpp"
#include "engine/scan_job.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// Every file under an INPUT is hidden, claimed, part of a claimed folder, or skipped.
struct InputScan {
  std::string input;
  std::string counted_as;     // another INPUT that contains this one; the rest is then empty
  std::vector<Claim> claims;  // in the order of their paths
  std::vector<Unit> units;    // in a fleet, the units of archives
  std::vector<Skipped> skipped;
  std::optional<UnclaimedInput> unclaimed;  // set if it is readable, but not claimed as a whole
};

struct Scan {
  std::vector<InputScan> inputs;
  std::vector<FaultyPlugin> faulty_plugins;
};

// With `one_level`, the walk enters archives but no folder below an INPUT.
enum class ScanDepth { all, one_level };

// `request` supplies the plugin's options, and says whether this is a fleet.
Scan scan(WorkerPool& pool, const std::vector<PluginInfo>& plugins, const Strings& inputs,
          const Request& request, ScanDepth depth = ScanDepth::all);

// Returns the job that probes paths for this request. It has no paths yet.
ScanJob scan_job_for(const std::vector<PluginInfo>& plugins, const Request& request);

// A trace that we exported would count its run a second time, beside the log. If the claim is such
// a trace, and the plugins that read its runs have found logs, returns why it is skipped.
std::optional<Skipped> skip_of_exported_trace(const Claim& claim,
                                              const std::set<std::string>& plugins_with_logs);

}  // namespace analyzer
