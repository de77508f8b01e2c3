// `analyzer fleet`. The engine finds and analyses the runs as for any command; this folder adds
// only what thousands of runs need: a small summary of each, a cache, and the merge of the
// summaries.
#pragma once

#include <functional>

#include "engine/engine.hpp"
#include "fleet/summary.hpp"
#include "model/format_rows.hpp"

namespace analyzer::fleet {

// The steps can also run apart, and then pass JSON Lines to each other.
enum class Step { all, find, map, merge };

// Every file under the inputs is hidden, in a unit, or in an error.
struct Found {
  std::vector<Unit> units;
  std::vector<Record> errors;
};

struct Options {
  Step step = Step::all;
  std::optional<std::string> cache_path;
  Strings cache_settings;  // the options that change what a log gives, apart from the plugin's
  std::function<void(const Found&)> before_reading;  // may throw, before hours of work
  ByteSink write_line;                               // for the steps `find` and `map`
};

// The result has the fleet's selected reports, or after `find` and `map` only messages.
Result analyse(Engine& engine, const Request& request, const Options& options);

}  // namespace analyzer::fleet
