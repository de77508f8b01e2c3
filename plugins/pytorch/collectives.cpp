// Recent traces number the collectives of each process group. In others, the ranks of a group
// launch theirs in the same order, so the third all-reduce of a step on one rank is the third on
// all.
#include "pytorch/collectives.hpp"

#include <map>
#include <unordered_map>

#include <fmt/format.h>

namespace pytorch {
namespace {

// The collectives of one step, process group and operation.
using Series = std::tuple<sdk::Figure, std::string_view, std::string_view>;
using SeriesLengths = std::map<Series, std::int64_t>;

Series series_of(const RankTrace& rank, const Collective& collective) {
  return {collective.step, rank.texts[collective.group], collective.operation->name};
}

// A kernel that was queued before profiling began may be missing on other ranks, so counting it
// would shift every later pair.
bool has_counterparts(const Collective& collective) {
  return collective.launch_ns && !collective.operation->is_point_to_point;
}

// A series has the length 0 if the ranks that have it disagree on its length.
SeriesLengths agreed_lengths(const RankTraces& ranks) {
  SeriesLengths agreed;
  for (const RankTrace& rank : ranks) {
    SeriesLengths own;
    for (const Collective& each : rank.collectives) {
      if (has_counterparts(each) && !each.sequence) ++own[series_of(rank, each)];
    }
    for (const auto& [series, length] : own) {
      std::int64_t& known = agreed.try_emplace(series, length).first->second;
      if (known != length) known = 0;
    }
  }
  return agreed;
}

std::vector<Membership> memberships_of(const RankTrace& rank, const SeriesLengths& agreed,
                                       const sdk::Run& run) {
  std::vector<Membership> memberships;
  SeriesLengths counted;
  for (const Collective& each : rank.collectives) {
    sdk::Name& sync = memberships.emplace_back().sync;
    if (!has_counterparts(each)) continue;
    const Series series = series_of(rank, each);
    const auto& [step, group, operation] = series;
    if (each.sequence) {
      sync = run.name(fmt::format("seq{}@{}", *each.sequence, group));
    } else if (agreed.at(series) > 0) {
      sync = run.name(fmt::format("{}{}#{}@{}", step ? fmt::format("step{}/", *step) : "",
                                  operation, ++counted[series], group));
    }
  }
  return memberships;
}

}  // namespace

std::vector<std::vector<Membership>> match_collectives(const RankTraces& ranks,
                                                       const sdk::Run& run) {
  const SeriesLengths agreed = agreed_lengths(ranks);
  std::vector<std::vector<Membership>> all;
  for (const RankTrace& rank : ranks) all.push_back(memberships_of(rank, agreed, run));

  const auto for_each_member = [&](const auto& visit) {
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      for (std::size_t i = 0; i < all[rank].size(); ++i) {
        if (all[rank][i].sync != 0) visit(all[rank][i], ranks[rank].collectives[i].time.length());
      }
    }
  };
  struct Members {
    std::int64_t count = 0;
    std::int64_t shortest_ns = INT64_MAX;
  };
  std::unordered_map<sdk::Name, Members> by_sync;
  for_each_member([&](const Membership& member, std::int64_t duration_ns) {
    Members& members = by_sync[member.sync];
    members = {members.count + 1, std::min(members.shortest_ns, duration_ns)};
  });
  for_each_member([&](Membership& member, std::int64_t duration_ns) {
    const Members& members = by_sync[member.sync];
    if (members.count > 1) member.wait_ns = duration_ns - members.shortest_ns;
  });
  return all;
}

void write_collectives(const RankTraces& ranks, sdk::Run& run) {
  using sdk::Type;
  const sdk::Table table = run.table("collectives", {{"iteration_id", Type::integer},
                                                     {"rank_id", Type::integer},
                                                     {"op_name"},
                                                     {"process_group"},
                                                     {"group_size", Type::integer},
                                                     {"start_ns", Type::integer, "epoch_ns"},
                                                     {"duration_ns", Type::integer, "ns"},
                                                     {"message_bytes", Type::integer, "bytes"},
                                                     {"algorithm_bandwidth", Type::real, "GB/s"},
                                                     {"bus_bandwidth", Type::real, "GB/s"}});
  for (const RankTrace& rank : ranks) {
    for (const Collective& each : rank.collectives) {
      // Bytes per nanosecond are GB/s.
      std::optional<double> algorithm, bus;
      if (each.bytes && each.time.length() > 0) {
        algorithm = static_cast<double>(*each.bytes) / static_cast<double>(each.time.length());
        if (const auto factor = each.operation->bus_factor(each.group_size))
          bus = *algorithm * *factor;
      }
      run.add_row(table, {each.step, rank.rank(), each.operation->name,
                          each.group == 0 ? sdk::Value() : sdk::Value(rank.texts[each.group]),
                          each.group_size, rank.base_ns + each.time.start, each.time.length(),
                          each.bytes, algorithm, bus});
    }
  }
}

}  // namespace pytorch
