// Which group of one run is which of another.
#pragma once

#include "model/result.hpp"
#include "model/table.hpp"

namespace analyzer {

// Two rows of `groups`, of which one may be null.
struct Match {
  const Row* base = nullptr;
  const Row* now = nullptr;

  static double total_of(const Row* side) { return side ? side->number("total_ns") : 0; }
  double change_ns() const { return total_of(now) - total_of(base); }
  const Row& shown() const { return now ? *now : *base; }
};

// In the order in which they ran, whatever order they were saved in.
std::vector<Row> groups_of(const RunResult& run);

// Each group is in one match.
std::vector<Match> matches_of(const std::vector<Row>& base, const std::vector<Row>& now);

}  // namespace analyzer
