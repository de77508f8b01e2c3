// Arithmetic for the reports: sums that cannot overflow, totals over events, and percentiles.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/events.hpp"

namespace analyzer {

// Wide enough that no sum of 64-bit figures overflows.
__extension__ using Int128 = __int128;
using OptionalInt128 = std::optional<Int128>;

inline double to_double(OptionalInt128 figure) { return static_cast<double>(figure.value_or(0)); }

// Adds `figure` to `sum`, which stays null until some figure is known.
inline void add_to(OptionalInt128& sum, OptionalInt128 figure) {
  if (figure) sum = sum.value_or(0) + *figure;
}

// Returns the nearest figure that fits in 64 bits.
inline std::int64_t clamp_to_int64(Int128 figure) {
  return static_cast<std::int64_t>(std::clamp<Int128>(figure, INT64_MIN + 1, INT64_MAX));
}
// Returns the nearest figure to a + b that fits in 64 bits.
inline std::int64_t saturated_sum(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? clamp_to_int64(Int128{a} + b) : sum;
}
std::int64_t round_to_int64(double figure);

// The totals of a set of events. A figure is null until some event has it.
struct EventTotals {
  OptionalInt128 count, failed, total_ns, core_ns, start_ns, end_ns;

  void add(const EventTotals& other);
  OptionalInt128 span_ns() const;
};

// Accumulates EventTotals in a form that is fast to add to.
class EventCounter {
 public:
  // The event adds its duration times `cores` to core_ns.
  void add(const Event& event, double cores = 1) {
    const std::int64_t duration_ns = event.duration_ns.value_or(0);
    ++count_;
    failed_ += event.status == Status::failed ? 1 : 0;
    timed_ += event.duration_ns ? 1 : 0;
    total_ns_ += duration_ns;
    core_ns_ += cores == 1 ? Int128{duration_ns} : core_time_ns(duration_ns, cores);
    if (!event.start_ns) return;
    start_ns_ = std::min(start_ns_, *event.start_ns);
    end_ns_ = std::max(end_ns_, Int128{*event.start_ns} + duration_ns);
  }

  EventTotals totals() const;

 private:
  static Int128 core_time_ns(std::int64_t duration_ns, double cores);

  std::size_t count_ = 0, failed_ = 0, timed_ = 0;
  std::int64_t start_ns_ = INT64_MAX;
  Int128 end_ns_ = INT64_MIN, total_ns_ = 0, core_ns_ = 0;
};

// Does the same as std::nth_element, which takes three times as long as it branches on every value.
template <class Iterator>
void place_element(Iterator first, Iterator element, Iterator last) {
  // After too many rounds the order is unlucky, and std::nth_element does the rest.
  for (int round = 0; round < 32 && last - first > 64; ++round) {
    const auto [low, high] = std::minmax(*first, *(last - 1));
    const auto pivot = std::clamp(first[(last - first) / 2], low, high);
    const auto partition = [&](auto goes_first) {
      Iterator split = first;
      for (Iterator each = first; each != last; ++each) {
        const auto value = std::exchange(*each, *split);
        *split = value;
        split += goes_first(value, pivot) ? 1 : 0;
      }
      return split;
    };
    Iterator split = partition(std::less());
    if (split == first) {
      split = partition(std::less_equal());
      if (element < split) return;
    }
    (element < split ? last : first) = split;
  }
  std::nth_element(first, element, last);
}

// Returns the elements at rank ceil(percent / 100 * n). `percents` must be ascending. Reorders
// `values`, which must not be empty.
template <class T, std::size_t N>
std::array<T, N> percentiles(std::span<T> values, const int (&percents)[N]) {
  std::array<T, N> found{};
  // Finding the middle percentile first leaves only a part of the values to search for the others.
  const auto select = [&](const auto& recurse, std::size_t from, std::size_t to, auto first,
                          auto last) -> void {
    if (from == to) return;
    const std::size_t i = (from + to - 1) / 2;
    const std::size_t rank = std::max<std::size_t>(1, (values.size() * percents[i] + 99) / 100);
    const auto element = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    // An element outside the range was placed by an earlier call.
    if (element >= first && element < last) place_element(first, element, last);
    found[i] = *element;
    recurse(recurse, from, i, first, std::max(first, element));
    recurse(recurse, i + 1, to, std::min(last, element + 1), last);
  };
  select(select, 0, N, values.begin(), values.end());
  return found;
}

// Returns the element at rank ceil(n / 2). Reorders `values`, which must not be empty.
inline double median_of(std::vector<double>& values) {
  return percentiles(std::span(values), {50})[0];
}

// Rounds to the nearest integer, halves up. `total` must not be negative.
inline Int128 rounded_mean(Int128 total, Int128 count) { return (2 * total + count) / (2 * count); }

// Returns the population standard deviation, rounded to the nearest integer.
std::int64_t standard_deviation(std::span<const std::int64_t> values);

// Returns null unless both figures are known and `whole` is not 0.
Value ratio(OptionalInt128 part, OptionalInt128 whole);

}  // namespace analyzer
