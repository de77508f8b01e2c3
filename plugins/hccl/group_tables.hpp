// Reads what a merged database says of its communicators: their ranks and their roles.
#pragma once

#include <map>

#include "hccl/database.hpp"
#include "hccl/records.hpp"

namespace hccl {

struct ListedGroup {
  bool is_p2p;
  RankSet rank_set;
  std::string suffix;
  std::string role;
};

// Returns nothing for the oldest databases, whose list has no suffixes. `warnings` may be null.
std::vector<ListedGroup> listed_groups(const Database& database, sdk::Sink* warnings);

// Gives the rank sets of a current merged database, whose rows have only a suffix.
class ListedRankSets {
 public:
  ListedRankSets(const Database& database, sdk::Sink* warnings);

  // A communicator that is not listed gets the ranks that the other tables show in it.
  RankSet of(const Operator& op);

 private:
  void add_unlisted();

  const Database& database_;
  // A communicator may be listed twice, for its collective and its point-to-point operators.
  std::map<std::string, std::array<RankSet, 2>> by_suffix_;
  bool has_added_unlisted_ = false;
};

}  // namespace hccl
