#include "pytorch/intervals.hpp"

#include <algorithm>

namespace pytorch {

Intervals merged(Intervals intervals) {
  if (!std::ranges::is_sorted(intervals, {}, &Interval::start)) {
    std::ranges::stable_sort(intervals, {}, &Interval::start);
  }
  std::size_t kept = 0;
  for (const Interval& each : intervals) {
    if (kept > 0 && each.start <= intervals[kept - 1].end) {
      intervals[kept - 1].end = std::max(intervals[kept - 1].end, each.end);
    } else {
      intervals[kept++] = each;
    }
  }
  intervals.resize(kept);
  return intervals;
}

Coverage::Coverage(Intervals intervals) : intervals_(merged(std::move(intervals))) {
  lengths_.reserve(intervals_.size());
  std::int64_t total = 0;
  for (const Interval& each : intervals_) {
    lengths_.push_back(total);
    total += each.length();
  }
}

Coverage Coverage::with(const Coverage& other) const {
  Intervals both(intervals_.size() + other.intervals_.size());
  std::ranges::merge(intervals_, other.intervals_, both.begin(), {}, &Interval::start,
                     &Interval::start);
  return Coverage(std::move(both));
}

Coverage Coverage::without(const Coverage& other) const {
  Intervals left;
  auto hole = other.intervals_.begin();
  for (Interval each : intervals_) {
    for (; hole != other.intervals_.end() && hole->start < each.end; ++hole) {
      if (hole->start > each.start) left.push_back({each.start, hole->start});
      each.start = std::max(each.start, hole->end);
      // This hole may also cut the next interval.
      if (hole->end > each.end) break;
    }
    if (each.length() > 0) left.push_back(each);
  }
  return Coverage(std::move(left));
}

std::int64_t Coverage::longest_gap_within(Interval window) const {
  std::int64_t longest = 0;
  auto next = std::ranges::upper_bound(intervals_, window.start, {}, &Interval::end);
  for (std::int64_t start = window.start; start < window.end; start = next++->end) {
    const bool is_last = next == intervals_.end() || next->start >= window.end;
    longest = std::max(longest, (is_last ? window.end : next->start) - start);
    if (is_last) break;
  }
  return longest;
}

std::int64_t Coverage::length_before(std::int64_t time) const {
  const auto next = std::ranges::upper_bound(intervals_, time, {}, &Interval::start);
  if (next == intervals_.begin()) return 0;
  const auto last = static_cast<std::size_t>(next - intervals_.begin()) - 1;
  return lengths_[last] + std::min(time, intervals_[last].end) - intervals_[last].start;
}

}  // namespace pytorch
