#include "toil/python.hpp"

#include <cmath>

#include <fmt/format.h>

namespace toil {

std::string python_float(double value) {
  // fmt switches to exponent notation at the same magnitudes as Python.
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

double python_sum(std::span<const double> values) {
  double sum = 0;
  double lost = 0;
  for (const double value : values) {
    const double next = sum + value;
    lost += std::abs(sum) >= std::abs(value) ? (sum - next) + value : (value - next) + sum;
    sum = next;
  }
  return std::isfinite(lost) ? sum + lost : sum;
}

}  // namespace toil
