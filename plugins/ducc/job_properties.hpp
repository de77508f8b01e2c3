// Writes the requests that `analyzer tune` suggests as properties of a job's specification.
#pragma once

#include <string>

#include <analyzer/sdk.hpp>

namespace ducc {

// DUCC's memory sizes are whole GB of 1024³ bytes. Returns the fewest that hold this many bytes.
double whole_gigabytes(double bytes);

std::string write_job_properties(const analyzer::sdk::Tuning& tuning);

}  // namespace ducc
