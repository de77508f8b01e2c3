// Decides which files make up each job, from the claims, --job and DUCC's home folder.
#pragma once

#include "ducc/files.hpp"
#include "ducc/options.hpp"

namespace ducc {

// The plugin's `locate`. A unit is a job's folder or file, and perhaps then its history file.
std::vector<sdk::Unit> select_jobs(const sdk::Call& call, const std::vector<sdk::Claim>& claims);

// Finds the history file for a unit whose first entry is not one. If there is none, it throws an
// Error that says where it looked.
sdk::Entry find_history(const sdk::Call& call, const Options& options, const sdk::Unit& unit);

}  // namespace ducc
