// Small sound inputs, made from the shipped samples and the tests' fixtures.
#pragma once

#include "fuzz/memory_files.hpp"

namespace fuzz {

// A file, folder or archive with few records of each kind left. `path` starts at the checkout.
Files thinned(const std::string& path);

// At least one for each layout that the plugin reads.
std::vector<Files> seeds_of(const std::string& plugin);

}  // namespace fuzz
