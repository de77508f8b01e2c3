// Implements `analyzer fleet`. The engine finds and analyses the runs as for any command. This
// folder adds what thousands of runs need: a small summary of each, a cache, and the merge.
#pragma once

#include <functional>

#include "engine/engine.hpp"
#include "fleet/summary.hpp"
#include "model/format_rows.hpp"

namespace analyzer::fleet {

// The steps can also run as separate commands, which pass JSON Lines to each other.
enum class Step { all, find, map, merge };

// Every file under the inputs that is not hidden belongs to a unit or to an error.
struct Found {
  std::vector<Unit> units;
  std::vector<Record> errors;
};

struct Options {
  Step step = Step::all;
  std::optional<std::string> cache_path;
  Strings cache_settings;  // the host's options that affect a run's summary
  std::function<void(const Found&)> before_reading;  // may throw to stop before the long work
  ByteSink write_line;                               // for the steps `find` and `map`
};

// Returns the fleet's selected reports. The steps `find` and `map` return only messages.
Result analyse(Engine& engine, const Request& request, const Options& options);

}  // namespace analyzer::fleet
