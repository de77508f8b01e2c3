// Reads all the files of one job into a Job, from which every output of the plugin is made.
#pragma once

#include "ducc/history.hpp"
#include "ducc/options.hpp"
#include "ducc/summary.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

struct Job {
  WorkItems items;  // already finalized
  Summary summary;
  std::optional<History> history;
};

// Reads the work items, summary and history whichever report is wanted, so that damage is always
// reported. A missing or unusable file disables only its own reports, which are marked unavailable
// in `run` and turned off in `options`. Warns of files that are incomplete or from another job,
// and throws if no file is usable.
Job read_job(const sdk::Call& call, const sdk::Unit& unit, Options& options, sdk::Run& run);

}  // namespace ducc
