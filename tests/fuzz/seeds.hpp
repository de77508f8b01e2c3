// Makes small valid inputs from the shipped samples and the tests' fixtures. The fuzzers and the
// property tests start from these.
#pragma once

#include "base/strings.hpp"
#include "fuzz/memory_files.hpp"

namespace fuzz {

inline const analyzer::Strings mapped_plugins{"cromwell", "nextflow", "otel",
                                              "parallel", "slurm",    "snakemake"};

// Returns the names of the shipped plugins, with the least choosy one last.
analyzer::Strings all_plugins();

// Returns at least one input for each layout that the plugin reads.
std::vector<Files> seeds_of(const std::string& plugin);

// Makes inputs of a few kilobytes from one of those, in the form of bundled(). They may be
// incomplete, but together they have each kind of record.
analyzer::Strings small_seeds(Files files);

}  // namespace fuzz
