// Reproduces the Python behaviour that is visible in the output of `toil stats`.
#pragma once

#include <span>
#include <string>

namespace toil {

// Python's repr() of a float: the shortest digits that round-trip, with ".0" after a whole number.
std::string python_float(double value);

// Python's sum() since 3.12, which is Neumaier's compensated sum.
double python_sum(std::span<const double> values);

}  // namespace toil
