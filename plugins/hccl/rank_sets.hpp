// Works out which ranks took part in each operator, which a rank's own files do not say.
#pragma once

#include <map>
#include <set>

#include "hccl/records.hpp"

namespace hccl {

// An operator's rank set is all the ranks that were seen with its suffix in the same section
// ("collective" or "p2p"), in any step and in either kind of file.
class RankSets {
 public:
  void add(const Operator& op, Rank rank);
  // Call this only after all ranks were added. Equal sets share one object.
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
