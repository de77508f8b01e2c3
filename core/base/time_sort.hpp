// Sorts millions of items by a time, which is most of the work of laying a large run out.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace analyzer {

// Sorts by `time_of`, and items of the same time by `rank_of`. A comparison of times alone needs no
// branch, which makes this sort much faster than std::sort on times in any order.
template <class Item, class TimeOf, class RankOf>
void sort_by_time(std::span<Item> items, TimeOf time_of, RankOf rank_of) {
  const auto is_earlier = [&](const Item& a, const Item& b) {
    return std::invoke(time_of, a) < std::invoke(time_of, b);
  };
  boost::sort::pdqsort_branchless(items.data(), items.data() + items.size(), is_earlier);
  for (auto first = items.begin(); first != items.end();) {
    const auto last = std::find_if(first + 1, items.end(),
                                   [&](const Item& each) { return is_earlier(*first, each); });
    if (last - first > 1) std::ranges::sort(first, last, {}, rank_of);
    first = last;
  }
}

}  // namespace analyzer
