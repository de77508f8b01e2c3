// Recognises Kineto's traces, and gathers those of one job into one unit of work.
#pragma once

#include <analyzer/sdk.hpp>

namespace pytorch {

int probe(const analyzer::sdk::Entry& entry);

// The first entry of a unit of several traces is the folder that the run is named after.
std::vector<analyzer::sdk::Unit> gather_ranks(const analyzer::sdk::Call& call,
                                              const std::vector<analyzer::sdk::Claim>& claims);

}  // namespace pytorch
