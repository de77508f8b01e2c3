#include "hccl/records.hpp"

#include <fmt/format.h>

namespace hccl {

RankSet rank_set_of(std::vector<Rank> ranks) {
  std::ranges::sort(ranks);
  return std::make_shared<const std::string>(fmt::format("({})", fmt::join(ranks, ", ")));
}

}  // namespace hccl
