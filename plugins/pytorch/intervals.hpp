// Intervals of time, and their unions.
#pragma once

#include <cstdint>
#include <vector>

namespace pytorch {

struct Interval {
  std::int64_t start = 0;
  std::int64_t end = 0;

  std::int64_t length() const { return end - start; }
};

using Intervals = std::vector<Interval>;

// Returns the intervals in order, with those that touch or overlap joined into one.
Intervals merged(Intervals intervals);

// A set of moments, such as those in which any kernel ran.
class Coverage {
 public:
  explicit Coverage(Intervals intervals);

  Coverage with(const Coverage& other) const;
  Coverage without(const Coverage& other) const;
  // Returns how much of the window is in the set. It takes logarithmic time.
  std::int64_t length_within(Interval window) const {
    return length_before(window.end) - length_before(window.start);
  }
  // Returns the longest stretch of the window that is not in the set.
  std::int64_t longest_gap_within(Interval window) const;

 private:
  std::int64_t length_before(std::int64_t time) const;

  Intervals intervals_;
  std::vector<std::int64_t> lengths_;  // the total length of the intervals before each one
};

}  // namespace pytorch
