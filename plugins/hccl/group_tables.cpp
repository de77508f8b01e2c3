#include "hccl/group_tables.hpp"

#include <set>

#include "hccl/database_layout.hpp"
#include "hccl/keys.hpp"

namespace hccl {

std::vector<ListedGroup> listed_groups(const Database& database, sdk::Sink* warnings) {
  std::vector<ListedGroup> groups;
  for (const char* name : {"CommunicationGroupMapping", "CommunicationGroup"}) {
    if (!database.has_table(name)) continue;
    TableReader table(database, name);
    table.require("rank_set");
    const auto type = table.column("type"), ranks = table.column("rank_set"),
               suffix = table.column("group_name"), role = table.column("pg_name");
    table.read(warnings, [&] {
      if (table.text(suffix).empty()) return;
      const RankSet rank_set = rank_set_in(table.text(ranks));
      if (!rank_set) table.reject(ranks);
      groups.push_back({table.text(type) == "p2p", rank_set, std::string(table.text(suffix)),
                        std::string(table.text(role))});
    });
  }
  return groups;
}

ListedRankSets::ListedRankSets(const Database& database, sdk::Sink* warnings)
    : database_(database) {
  for (const ListedGroup& group : listed_groups(database, warnings)) {
    RankSet& rank_set = by_suffix_[group.suffix][group.is_p2p ? 1 : 0];
    if (!rank_set) rank_set = group.rank_set;
  }
}

RankSet ListedRankSets::of(const Operator& op) {
  if (!by_suffix_.contains(op.suffix) && !std::exchange(has_added_unlisted_, true)) add_unlisted();
  auto& [collective, p2p] = by_suffix_[op.suffix];
  if (p2p && (!collective || is_point_to_point(op.name))) return p2p;
  if (!collective) collective = rank_set_of({});
  return collective;
}

void ListedRankSets::add_unlisted() {
  std::map<std::string, std::set<Rank>> seen;
  for (const Subject subject : {Subject::times, Subject::bandwidths, Subject::matrix}) {
    auto table = open_table(database_, subject, true);
    if (!table) continue;
    const auto suffix = table->column("group_name"), rank = table->column("rank_id|src_rank"),
               peer = table->column("dst_rank");
    table->read(nullptr, [&] {
      std::set<Rank>& ranks = seen[std::string(table->text(suffix))];
      ranks.insert(table->natural(rank));
      if (peer) ranks.insert(table->natural(peer));
    });
  }
  for (const auto& [suffix, ranks] : seen) {
    by_suffix_.try_emplace(suffix,
                           std::array{rank_set_of({ranks.begin(), ranks.end()}), RankSet()});
  }
}

}  // namespace hccl
