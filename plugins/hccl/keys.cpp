#include "hccl/keys.hpp"

namespace hccl {

std::optional<Rank> rank_in(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  const auto rank = sdk::whole_number(text);
  return rank >= 0 ? rank : std::nullopt;
}

RankSet rank_set_in(std::string_view key) {
  if (key == "p2p") return std::make_shared<const std::string>(key);
  if (!key.starts_with('(') || !key.ends_with(')')) return nullptr;
  std::vector<Rank> ranks;
  for (const std::string_view part : sdk::split(key.substr(1, key.size() - 2), ',')) {
    if (part.empty()) continue;
    const auto rank = rank_in(part);
    if (!rank) return nullptr;
    ranks.push_back(*rank);
  }
  return rank_set_of(std::move(ranks));
}

sdk::Figure step_in(std::string_view key) {
  constexpr std::string_view prefix = "step";
  if (!key.starts_with(prefix)) return std::nullopt;
  return key == prefix ? 0 : sdk::whole_number(key.substr(prefix.size()));
}

}  // namespace hccl
