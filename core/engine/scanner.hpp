// Finds the runs under some paths, for every command. The main process goes level by level and has
// the workers probe each path, so the walk is parallel and survives a plugin's fault. A file that
// several paths or links lead to is found once.
#pragma once

#include "engine/request.hpp"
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

}  // namespace analyzer
