// From the claims, --job and DUCC's home to each job's files.
#pragma once

#include "ducc/files.hpp"
#include "ducc/options.hpp"

namespace ducc {

// A unit is a job's folder or one of its files, perhaps followed by its history file.
std::vector<sdk::Unit> select_jobs(const sdk::Call& call, const std::vector<sdk::Claim>& claims);

// The history file of a unit that does not begin with one. It throws if there is none, and says
// where it looked.
sdk::Entry find_history(const sdk::Call& call, const Options& options, const sdk::Unit& unit);

}  // namespace ducc
