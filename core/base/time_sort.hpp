// Sorts millions of items by a time, which is most of the work of laying a large run out.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include <boost/sort/insert_sort/insert_sort.hpp>

namespace analyzer {

// Divides a span of time into at most 2^bits slices of equal length. `bits` must be positive.
class TimeSlices {
 public:
  TimeSlices(std::int64_t first_ns, std::int64_t last_ns, int bits)
      : first_ns_(first_ns),
        last_ns_(std::max(first_ns, last_ns)),
        shift_(std::max(0, static_cast<int>(std::bit_width(since_first(last_ns_))) - bits)) {}

  std::size_t count() const { return slice_of(last_ns_) + 1; }
  // Returns the number of the slice that holds the time, which must lie within the span.
  std::size_t slice_of(std::int64_t time_ns) const { return since_first(time_ns) >> shift_; }
  bool tells_all_times_apart() const { return shift_ == 0; }

 private:
  std::uint64_t since_first(std::int64_t time_ns) const {
    return static_cast<std::uint64_t>(time_ns) - static_cast<std::uint64_t>(first_ns_);
  }

  std::int64_t first_ns_, last_ns_;
  int shift_;
};

// Calls `visit` with each stretch of two or more neighbours that have the same key.
template <class Item, class KeyOf, class Visit>
void for_each_tie(std::span<Item> items, KeyOf key_of, Visit visit) {
  const auto are_tied = [&](const Item& a, const Item& b) { return key_of(a) == key_of(b); };
  for (auto last = items.begin();;) {
    const auto first = std::adjacent_find(last, items.end(), are_tied);
    if (first == items.end()) return;
    last = std::find_if(first, items.end(), [&](const Item& b) { return !are_tied(*first, b); });
    visit(std::span(first, last));
  }
}

// A radix sort, which keeps the order of items that have the same time. It sorts by the leading
// bits of the times alone, and then sorts the few items that these bits do not tell apart.
template <class Item, class TimeOf>
void stable_sort_by_time(std::span<Item> items, TimeOf time_of) {
  constexpr std::size_t most_items_for_insertion = 32;
  if (items.size() <= most_items_for_insertion) {
    return boost::sort::insert_sort(items.begin(), items.end(), [&](const Item& a, const Item& b) {
      return time_of(a) < time_of(b);
    });
  }
  std::int64_t first_ns = INT64_MAX, last_ns = INT64_MIN;
  for (const Item& item : items) {
    first_ns = std::min(first_ns, time_of(item));
    last_ns = std::max(last_ns, time_of(item));
  }
  // Two digits of this size give each item about a hundred slices, so that few items share one.
  const int digit_bits = std::min(12, static_cast<int>(std::bit_width(items.size())) / 2 + 4);
  const std::size_t digits = std::size_t{1} << digit_bits;
  const TimeSlices slices(first_ns, last_ns, 2 * digit_bits);
  const auto slice_of = [=](const Item& item) { return slices.slice_of(time_of(item)); };
  const auto low_digit = [=](const Item& item) { return slice_of(item) & (digits - 1); };
  const auto high_digit = [=](const Item& item) { return slice_of(item) >> digit_bits; };

  std::vector<std::uint32_t> low_places(digits), high_places(digits);
  for (const Item& item : items) {
    ++low_places[low_digit(item)];
    ++high_places[high_digit(item)];
  }
  for (auto* places : {&low_places, &high_places})
    std::exclusive_scan(places->begin(), places->end(), places->begin(), 0U);
  const auto scratch = std::make_unique_for_overwrite<Item[]>(items.size());
  for (const Item& item : items) scratch[low_places[low_digit(item)]++] = item;
  for (const Item& item : std::span(scratch.get(), items.size()))
    items[high_places[high_digit(item)]++] = item;
  if (slices.tells_all_times_apart()) return;
  for_each_tie(items, slice_of, [&](std::span<Item> tied) { stable_sort_by_time(tied, time_of); });
}

// Sorts by `time_of`, and items of the same time by `rank_of`.
template <class Item, class TimeOf, class RankOf>
void sort_by_time(std::span<Item> items, TimeOf time_of, RankOf rank_of) {
  const auto time_ns = [=](const Item& item) -> std::int64_t { return std::invoke(time_of, item); };
  stable_sort_by_time(items, time_ns);
  for_each_tie(items, time_ns, [&](std::span<Item> tied) { std::ranges::sort(tied, {}, rank_of); });
}

}  // namespace analyzer
