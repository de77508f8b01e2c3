// The ways of Python that show in the output of `toil stats`.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace toil {

// repr() of a float: the shortest digits that read back, and ".0" after a whole number.
std::string python_float(double value);

// json.dumps() of a string: in quotes, and ASCII only.
std::string python_json_string(std::string_view text);

// sum() since Python 3.12, which is Neumaier's compensated sum.
double python_sum(std::span<const double> values);

}  // namespace toil
