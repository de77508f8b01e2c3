#include "hccl/rank_form.hpp"

#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "hccl/totals.hpp"

namespace hccl {
namespace {

// Works out which ranks took part in each operator, which a rank's own files do not say. An
// operator's rank set is all the ranks that were seen with its suffix in the same section
// ("collective" or "p2p"), in any step and in either kind of file.
class RankSets {
 public:
  void add(const Operator& op, Rank rank) {
    by_communicator_[{op.in_p2p_section, op.suffix}].ranks.insert(rank);
  }

  // Call this only after all ranks were added. Equal sets share one object.
  RankSet of(const Operator& op) {
    Members& members = by_communicator_[{op.in_p2p_section, op.suffix}];
    if (!members.text) {
      RankSet& text = texts_[members.ranks];
      if (!text) text = rank_set_of({members.ranks.begin(), members.ranks.end()});
      members.text = text;
    }
    return members.text;
  }

 private:
  struct Members {
    std::set<Rank> ranks;
    RankSet text;
  };

  std::map<std::pair<bool, std::string>, Members> by_communicator_;
  std::map<std::set<Rank>, RankSet> texts_;
};

// Merges the ranks' communication matrices. Their links use rank numbers that are local to the
// communicator. Only a rank's own file reveals its local number, through its link to itself
// ("a-a"), so all files must be read before any link can be written.
class MatrixMerge {
 public:
  // A link belongs to the operator that was added last.
  void add(const Operator& op) {
    const auto [index, added] = operator_indexes_.try_emplace(
        {op.in_p2p_section, op.step, op.name, op.suffix}, operators_.size());
    if (added) operators_.push_back(op);
    current_ = index->second;
  }

  void add(Rank owner, const Link& link) {
    links_.push_back({current_, intern(link.transport), intern(link.op_name), owner, link.source,
                      link.destination, link.size_mb, link.time_ms});
  }

  // Writes the merged links and their totals.
  void write(RankSets& rank_sets, const sdk::Entry& input, Output& output) {
    join_sections(rank_sets);
    const auto key = [](const PendingLink& link) {
      return std::tuple(link.op, link.source, link.destination);
    };
    std::ranges::stable_sort(links_, {}, key);
    GlobalRanks global_ranks = find_global_ranks();

    Totals totals(OriginalTool::msprof);
    std::int64_t dropped = 0;
    for (auto first = links_.begin(), end = first; first != links_.end(); first = end) {
      while (end != links_.end() && key(*end) == key(*first)) ++end;
      const Operator& op = operators_[first->op];
      const auto& global = global_ranks[{op.rank_set.get(), op.step, op.suffix}];
      if (!global.contains(first->source) || !global.contains(first->destination)) {
        ++dropped;
        continue;
      }
      Link link = sum_of({first, end});
      link.source = global.at(first->source);
      link.destination = global.at(first->destination);
      output.add(op, link);
      if (output.tables.wants_links()) totals.add(op, link);
    }
    totals.write(output.tables);
    if (dropped == 0) return;
    output.warnings.warn(
        {.file = input,
         .cause = "a link is dropped if no rank's matrix shows who is at one of its ends",
         .detail = fmt::format("dropped {}; the folders of some ranks may be missing", dropped),
         .incomplete = true});
  }

 private:
  using Index = std::uint32_t;
  struct PendingLink {
    Index op, transport, op_name;
    Rank owner, source, destination;
    double size_mb, time_ms;
  };
  // For each communicator (rank set, step and suffix), maps local ranks to global ranks.
  using Communicator = std::tuple<const std::string*, std::int64_t, std::string>;
  using GlobalRanks = std::map<Communicator, std::map<Rank, Rank>>;

  Index intern(const std::string& text) {
    const auto [index, added] = text_indexes_.try_emplace(text, texts_.size());
    if (added) texts_.push_back(text);
    return index->second;
  }

  // The merged form has no "collective" and "p2p" sections, so an operator that appears in both
  // becomes one operator if its two rank sets are equal.
  void join_sections(RankSets& rank_sets) {
    for (Operator& op : operators_) op.rank_set = rank_sets.of(op);
    std::vector<Index> joined;
    for (const Operator& op : operators_) {
      const auto own = static_cast<Index>(joined.size());
      const auto counterpart =
          operator_indexes_.find({!op.in_p2p_section, op.step, op.name, op.suffix});
      const bool is_same = counterpart != operator_indexes_.end() &&
                           operators_[counterpart->second].rank_set == op.rank_set;
      joined.push_back(is_same ? std::min(own, counterpart->second) : own);
    }
    for (PendingLink& link : links_) link.op = joined[link.op];
  }

  GlobalRanks find_global_ranks() const {
    GlobalRanks found;
    for (const PendingLink& link : links_) {
      if (link.source != link.destination) continue;
      const Operator& op = operators_[link.op];
      found[{op.rank_set.get(), op.step, op.suffix}].try_emplace(link.source, link.owner);
    }
    return found;
  }

  Link sum_of(std::span<const PendingLink> parts) const {
    Link link{.transport = texts_[parts.back().transport], .op_name = texts_[parts.back().op_name]};
    for (const PendingLink& part : parts) {
      link.size_mb += part.size_mb;
      link.time_ms += part.time_ms;
    }
    link.gb_per_s = msprof_ratio(link.size_mb, link.time_ms);
    return link;
  }

  std::vector<Operator> operators_;  // in order of first appearance
  std::map<std::tuple<bool, std::int64_t, std::string, std::string>, Index> operator_indexes_;
  Index current_ = 0;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, Index> text_indexes_;
  std::vector<PendingLink> links_;
};

void collect_ranks(const CommunicationFile& file, RankSets& rank_sets, sdk::Sink* warnings) {
  read_file(file, {.on_operator = [&](Operator& op) { rank_sets.add(op, file.rank); }}, warnings);
}

void read_links(const CommunicationFile& file, RankSets& rank_sets, MatrixMerge& matrix,
                sdk::Sink& warnings) {
  const auto on_operator = [&](Operator& op) {
    rank_sets.add(op, file.rank);
    matrix.add(op);
  };
  const auto on_link = [&](const Operator&, const Link& link) { matrix.add(file.rank, link); };
  read_file(file, {.on_operator = on_operator, .on_link = on_link}, &warnings);
}

void read_records(const CommunicationFile& file, RankSets& rank_sets, Output& output) {
  const bool for_tables = output.tables.wants_records();
  Totals totals(OriginalTool::msprof);
  FileHandlers handlers{.wants_transport_details = output.tables.wants_transports()};
  handlers.on_operator = [&](Operator& op) {
    rank_sets.add(op, file.rank);
    if (for_tables) op.rank_set = rank_sets.of(op);
  };
  handlers.on_record = [&](const Operator& op, Rank rank, const Record& record) {
    output.add(op, rank, record);
    if (for_tables) totals.add(op, rank, record);
  };
  read_file(file, handlers, &output.warnings);
  totals.write(output.tables);
}

}  // namespace

void merge_ranks(const Profile& profile, Output& output) {
  const bool merges_records = !profile.merged_records && output.wants_records();
  const bool merges_links = !profile.merged_matrix && output.wants_links();
  // Each row of a table names its rank set, which is known only after a first pass over all files.
  // The model needs rank sets only when the links are merged, so one pass is enough for it.
  const bool needs_sets_first = merges_records && output.tables.wants_records();
  if (!merges_records && !merges_links) return;

  RankSets rank_sets;
  MatrixMerge matrix;
  for (const CommunicationFile& file : profile.rank_files) {
    if (file.layout.is_matrix && merges_links) {
      read_links(file, rank_sets, matrix, output.warnings);
    } else if (!file.layout.is_matrix && merges_records) {
      needs_sets_first ? collect_ranks(file, rank_sets, nullptr)
                       : read_records(file, rank_sets, output);
    } else if (merges_links || needs_sets_first) {
      collect_ranks(file, rank_sets, &output.warnings);
    }
  }
  for (const CommunicationFile& file : profile.rank_files) {
    if (needs_sets_first && !file.layout.is_matrix) read_records(file, rank_sets, output);
  }
  matrix.write(rank_sets, profile.input, output);
}

}  // namespace hccl
