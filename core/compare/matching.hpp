// Which group of one run is which of another.
#pragma once

#include "model/fields.hpp"
#include "model/result.hpp"

namespace analyzer {

// Two rows of `groups`, of which one may be null.
struct Match {
  const Fields* base = nullptr;
  const Fields* now = nullptr;

  static double total_of(const Fields* side) { return side ? side->number("total_ns") : 0; }
  double change_ns() const { return total_of(now) - total_of(base); }
  const Fields& shown() const { return now ? *now : *base; }
};

// In the order in which they ran, whatever order they were saved in.
std::vector<Fields> groups_of(const RunResult& run);

// Each group is in one match.
std::vector<Match> matches_of(const std::vector<Fields>& base, const std::vector<Fields>& now);

}  // namespace analyzer
