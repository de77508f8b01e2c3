// One step of the scanner's walk, in a worker: it asks the plugins about some files and folders.
// It descends into an archive, but leaves a folder on disk to the main process.
#pragma once

#include "engine/scan_types.hpp"
#include "engine/worker_context.hpp"
#include "model/report_selection.hpp"

namespace analyzer {

// An entry that a plugin is no longer asked about, because the plugin fails on it.
struct Exclusion {
  std::string plugin;
  std::string path;

  bool operator==(const Exclusion&) const = default;
};

struct ScanJob {
  struct Reply {
    std::vector<PathScan> scans;  // one for each path
    bool is_cacheable = true;     // scanning the same files again would give the same result
  };
  using State = WorkerContext;

  std::vector<PluginRef> plugins;
  OptionValues options;
  Strings paths;
  bool are_named = false;  // the user named the paths
  // Set in a fleet, where an archive's units are located at once to avoid unpacking it again.
  std::optional<ReportSelection> fleet_reports;
  std::vector<Exclusion> exclusions;

  JobInfo info() const { return {JobInfo::probe, plugins}; }
  Reply run(WorkerContext& context) const;
};

}  // namespace analyzer
