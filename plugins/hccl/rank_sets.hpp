// Works out which ranks took part in each operator, which a rank's own files do not say. An
// operator's rank set is all the ranks that were seen with its suffix in the same section
// ("collective" or "p2p"), in any step and in either kind of file.
#pragma once

#include <map>
#include <set>

#include "hccl/records.hpp"

namespace hccl {

// The section and the suffix of each operator in one file.
using Communicators = std::set<std::pair<bool, std::string>>;

class RankSets {
 public:
  void add(const Communicators& communicators, Rank rank) {
    for (const auto& each : communicators) by_communicator_[each].ranks.insert(rank);
  }

  // Call this once all ranks were added. Equal sets then share one object.
  void finish() {
    std::map<std::set<Rank>, RankSet> texts;
    for (auto& [communicator, members] : by_communicator_) {
      RankSet& text = texts[members.ranks];
      if (!text) text = rank_set_of({members.ranks.begin(), members.ranks.end()});
      members.text = text;
    }
  }

  // An operator is unknown, and gets an empty set, only if its file has changed since it was added.
  RankSet of(const Operator& op) const {
    const auto known = by_communicator_.find({op.in_p2p_section, op.suffix});
    return known == by_communicator_.end() ? no_ranks_ : known->second.text;
  }

 private:
  struct Members {
    std::set<Rank> ranks;
    RankSet text;
  };

  std::map<Communicators::value_type, Members> by_communicator_;
  RankSet no_ranks_ = rank_set_of({});
};

}  // namespace hccl
