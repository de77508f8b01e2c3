#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "events.hpp"

namespace analyzer {

// Wide enough that no sum of 64-bit figures overflows.
__extension__ using Wide = __int128;
using Figure = std::optional<Wide>;

// The sums over some events. A figure is null until one of them has it.
struct Tally {
  Figure count, failed, total_ns, core_ns, start_ns, end_ns;

  // `cores` weighs the event's duration in core_ns.
  void add(const Event& event, double cores = 1);
  void add(const Tally& other);
  Figure span_ns() const;
};

// The elements at rank ceil(percent / 100 * n), for ascending percents. It reorders the values,
// of which there is at least one.
template <class T, std::size_t N>
std::array<T, N> percentiles(std::vector<T>& values, const int (&percents)[N]) {
  std::array<T, N> found{};
  auto unsettled = values.begin();
  for (std::size_t i = 0; i < N; ++i) {
    const std::size_t rank = std::max<std::size_t>(1, (values.size() * percents[i] + 99) / 100);
    const auto element = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::nth_element(unsettled, element, values.end());
    found[i] = *element;
    unsettled = element;
  }
  return found;
}

// To the nearest whole number, halves up. The total is not negative.
inline Wide rounded_mean(Wide total, Wide count) { return (2 * total + count) / (2 * count); }

// Of the whole population, to the nearest whole number.
std::int64_t standard_deviation(const std::vector<std::int64_t>& values);

// Null unless both are known and the whole is not 0.
Value ratio(Figure part, Figure whole);

}  // namespace analyzer
