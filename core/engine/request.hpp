// Everything that a caller can ask of the engine: what to read, and what is wanted of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/gate.hpp"
#include "engine/scan_types.hpp"
#include "model/result.hpp"
#include "model/table_order.hpp"
#include "plugin/plugin_info.hpp"

namespace analyzer {

// A unit's result in a fleet. The worker reduces it to this summary, so that little is sent back.
struct UnitSummary {
  Blob bytes;                // what Request::Fleet::summarise returned
  Strings files_outside;     // the files that were read although they lie outside the unit
  bool is_cacheable = true;  // reading the same files again would give the same summary
};

using Summariser = Blob (*)(const Unit& unit, const Result& result);

struct Request {
  // Files, folders, archives, saved results, or "-". If there are none, the engine tries the
  // plugin's options, standard input and the current folder, and then throws NoInput.
  Strings inputs;
  // Units that Engine::find() returned earlier. If this is set, `inputs` are not scanned.
  std::optional<std::vector<Unit>> units;
  std::optional<PluginInfo> plugin;  // by default, every plugin is asked
  OptionValues plugin_options;

  ReportSelection reports;
  std::optional<std::string> baseline;  // the run to compare the single input with
  std::optional<std::string> sql;       // return the answer to this query in place of the runs
  // Tune the job that the inputs are runs of. The result has only the latest run, whose reports
  // `usage` and `tuning` then cover all runs.
  enum class Tuning { none, tables, settings_file } tuning = Tuning::none;
  Gate gate;
  std::vector<SortKey> order;
  std::optional<std::size_t> row_limit;

  // Set for thousands of runs, whose results would not fit in memory together.
  struct Fleet {
    ScanCache* cache = nullptr;
    Summariser summarise = nullptr;
    // Gets each unit's summary as soon as it is ready, in any order. The Result then has no runs.
    std::function<void(std::size_t unit_index, Answer<UnitSummary>)> take;
  };
  std::optional<Fleet> fleet;
};

struct NoInput : UsageError {
  using UsageError::UsageError;
};

}  // namespace analyzer
