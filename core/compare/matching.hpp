// Matches the groups of one run with the corresponding groups of another.
#pragma once

#include "model/result.hpp"

namespace analyzer {

// Two rows of the report `groups`. One of them is null if the group was added or removed.
struct Match {
  const Row* base = nullptr;
  const Row* now = nullptr;

  static double total_of(const Row* side) { return side ? side->number("total_ns") : 0; }
  double change_ns() const { return total_of(now) - total_of(base); }
  const Row& shown() const { return now ? *now : *base; }
};

// Returns the run's groups in the order in which they ran, however they were saved.
std::vector<Row> groups_of(const RunResult& run);

// Returns matches that hold every group exactly once.
std::vector<Match> matches_of(const std::vector<Row>& base, const std::vector<Row>& now);

// Returns a key without its final "#2" or "#3".
std::string_view without_ordinal(std::string_view key);
// Returns a key without that number, its details and its random ids.
std::string stem_of_key(std::string_view key);

// Replaces each UUID in a group's key with '*', since it changes in every run. The host does this
// instead of the plugins, so that keys in old saved results still match.
std::string without_random_ids(std::string key);

}  // namespace analyzer
