#pragma once

#include <map>
#include <set>

#include "hccl/records.hpp"

namespace hccl {

// A rank's files do not say who else took part in an operator. Its rank set is the ranks that were
// seen with its suffix in the same section, in any step and in either file.
class RankSets {
 public:
  void add(const Operator& op, Rank rank);
  // Once all ranks are in. Equal sets are one object.
  RankSet of(const Operator& op);

 private:
  struct Members {
    std::set<Rank> ranks;
    RankSet text;
  };

  std::map<std::pair<bool, std::string>, Members> by_communicator_;
  std::map<std::set<Rank>, RankSet> texts_;
};

}  // namespace hccl
