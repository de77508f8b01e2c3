#include "hccl/rank_sets.hpp"

namespace hccl {

void RankSets::add(const Operator& op, Rank rank) {
  by_communicator_[{op.in_p2p_section, op.suffix}].ranks.insert(rank);
}

RankSet RankSets::of(const Operator& op) {
  Members& members = by_communicator_[{op.in_p2p_section, op.suffix}];
  if (!members.text) {
    RankSet& text = texts_[members.ranks];
    if (!text) text = rank_set_of({members.ranks.begin(), members.ranks.end()});
    members.text = text;
  }
  return members.text;
}

}  // namespace hccl
