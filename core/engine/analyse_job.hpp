// The jobs that analyse one unit in a worker: the plugin parses it, and the host analyses its runs.
#pragma once

#include "engine/request.hpp"
#include "engine/worker_context.hpp"

namespace analyzer {

struct AnalyseJob {
  using Reply = Result;
  using State = WorkerContext;

  Unit unit;
  // The unit's plugin. For a saved result, all plugins, as any of them may be asked for advice.
  std::vector<PluginRef> plugins;
  OptionValues options;
  ReportSelection selection;
  unsigned threads = 1;
  // The units that may complete this one's tasks. Their plugin is the second of `plugins`.
  std::vector<Unit> batch_records;

  JobInfo info() const { return {JobInfo::parse, plugins}; }
  // The result's secrets are masked.
  Result run(WorkerContext& context) const;
};

// Analyses a unit for a fleet, and sends back only a summary.
struct SummariseJob {
  using Reply = UnitSummary;
  using State = WorkerContext;

  AnalyseJob analysis;
  Summariser summarise;

  JobInfo info() const { return analysis.info(); }
  UnitSummary run(WorkerContext& context) const;
};

// Returns what the plugin must produce for this selection of reports.
ParseNeeds needs_of(const ReportSelection& selection, const PluginInfo& plugin);

}  // namespace analyzer
