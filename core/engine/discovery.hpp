// Turns the INPUTs into units of work: scans them, and lets each plugin locate its units.
#pragma once

#include <vector>

#include "engine/catalog.hpp"
#include "engine/request.hpp"

namespace analyzer {

struct Discovery {
  std::vector<Unit> units;  // in the order of the INPUTs; in a fleet, sorted by path
  // For a fleet: every file that is in no unit. Otherwise these are explained in `messages`.
  std::vector<Skipped> skipped;
  Result messages;
  // Maps each path that --plugin forced on a plugin that did not recognise it to its INPUT.
  TextMap forced;
};

// If `inputs` is empty, the chosen plugin's `locate` finds the units by itself.
Discovery find_units(WorkerPool& pool, Catalog& catalog, const Request& request,
                     const Strings& inputs);

// Does only the second half of find_units(), for claims that were made earlier.
Discovery locate_units(WorkerPool& pool, Catalog& catalog, const Request& request,
                       std::vector<Claim> claims);

// Returns "." if the chosen plugin claims that folder or joins its children into one unit, and
// otherwise the one child that it claims. Throws NoInput for none, and UsageError for several.
std::string input_in_current_folder(WorkerPool& pool, const Request& request);

// Returns ". It fits --plugin=NAME" if a plugin other than the chosen one recognises the input.
std::string hint_at_other_plugins(WorkerPool& pool, Catalog& catalog, const Request& request,
                                  const std::string& input);

// Returns the chosen plugin, or else all usable ones. Adds a note for each library that fails.
std::vector<PluginInfo> plugins_for(const Request& request, Catalog& catalog,
                                    Strings* notes = nullptr);
std::vector<PluginInfo> plugins_reading(const std::vector<Unit>& units,
                                        std::vector<PluginInfo> plugins);

// These two throw UsageError if the failure is a usage error.
InputError error_from(const std::string& input, const Failure& failure);
Skipped skipped_from(const std::string& path, const std::string& plugin, const Failure& failure);

}  // namespace analyzer
