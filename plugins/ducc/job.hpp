#pragma once

#include "ducc/history.hpp"
#include "ducc/options.hpp"
#include "ducc/summary.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

// All that a job's files say.
struct Job {
  WorkItems items;  // settled
  Summary summary;
  std::optional<History> history;
  // There is no such file, not even a bad one.
  bool lacks_items = false;
  bool lacks_summary = false;
  bool has_running_lists = false;  // the items come from the files that a running driver keeps
};

// Reads work items, summary and history whichever report is wanted, so that damage is always told.
// A missing or unusable file costs only its own reports, which are marked in `run` and turned off
// in `options`. It throws if no file is usable.
Job read_job(const sdk::Call& call, const sdk::Unit& unit, Options& options, sdk::Run& run);

}  // namespace ducc
