// Does one task's share of a search that many machines do together. The cluster job runs this as
// `fleet find -`, and sdk/python/cluster/search.py decides which lines go to which task.
//
// Such a search takes the same steps as one on a single machine. It probes the paths level by
// level, with a round of tasks for each level, and a last round turns the claims into units.
#pragma once

#include "engine/engine.hpp"
#include "model/format_rows.hpp"

namespace analyzer::fleet {

// Probes the paths in `lines`, and locates the units of the claims in it. What is left for a later
// round goes to `write_line`: the entries of folders, and claims that may depend on other claims.
Discovery search_one_round(Engine& engine, const Request& request, const Entry& lines,
                           const ByteSink& write_line);

// An id must not depend on how its path was typed, so every search strips its INPUTs with this.
std::string without_trailing_slashes(std::string path);

}  // namespace analyzer::fleet
