// The one walk that finds the runs under some paths, for every command. The parent goes level by
// level and has the workers look at each path, so the walk is parallel and survives a plugin's
// fault.
#pragma once

#include <vector>

#include "engine/messages.hpp"
#include "engine/scan_dispatcher.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

struct ScanOptions {
  OptionValues plugin_options;
  // The INPUTs are collections of runs. Each archive is then made into units while it is unpacked,
  // and an INPUT that is named twice counts once.
  bool in_fleet = false;
  bool one_level = false;  // enter no folder below an INPUT, only archives
  SightCache* cache = nullptr;
};

// Every file under an INPUT is hidden, claimed, part of a claimed folder, or skipped.
struct InputScan {
  std::string input;
  std::string counted_as;     // the other INPUT that holds it, if there is one; nothing else is set
  std::vector<Claim> claims;  // in the order of their paths
  std::vector<Unit> units;    // only in a fleet
  std::vector<Skipped> skipped;
  std::optional<UnclaimedInput> unclaimed;  // if it can be read, and no plugin claims it as a whole
};

struct Scan {
  std::vector<InputScan> inputs;
  std::vector<FaultyPlugin> faulty_plugins;
};

// A note for each plugin that failed where no file was lost by it.
Strings harmless_faults(const Scan& scan, const std::vector<PluginInfo>& plugins);

// What several paths or links lead to is found once.
Scan scan(WorkerPool& pool, const std::vector<PluginInfo>& plugins, const Strings& inputs,
          const ScanOptions& options = {});

}  // namespace analyzer
