// Merges the ranks' communication matrices. Their links use rank numbers that are local to the
// communicator. Only a rank's own file reveals its local number, through its link to itself
// ("a-a"), so all files must be read before any link can be written.
#pragma once

#include <span>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "hccl/output.hpp"
#include "hccl/rank_sets.hpp"

namespace hccl {

class MatrixMerge {
 public:
  // A link belongs to the operator that was added last.
  void add(const Operator& op);
  void add(Rank owner, const Link& link);
  // Adds what another thread has collected from a later file.
  void append(const MatrixMerge& later);

  // Writes the merged links and their totals.
  void write(const RankSets& rank_sets, const sdk::Entry& input, Output& output);

 private:
  using Index = std::uint32_t;
  struct PendingLink {
    Index op, transport, op_name;
    Rank owner, source, destination;
    double size_mb, time_ms;
  };
  // An operator's section, step, name and suffix.
  using OperatorKey = std::tuple<bool, std::int64_t, Index, Index>;
  // For each communicator (rank set, step and suffix), maps local ranks to global ranks.
  using Communicator = std::tuple<const std::string*, std::int64_t, std::string>;
  using GlobalRanks = std::map<Communicator, std::map<Rank, Rank>>;

  Index intern(const std::string& text);
  void join_sections(const RankSets& rank_sets);
  GlobalRanks find_global_ranks() const;
  Link sum_of(std::span<const PendingLink> parts) const;

  std::vector<Operator> operators_;  // in order of first appearance
  boost::unordered_flat_map<OperatorKey, Index> operator_indexes_;
  Index current_ = 0;
  std::vector<std::string> texts_;
  boost::unordered_flat_map<std::string, Index, std::hash<std::string>> text_indexes_;
  std::vector<PendingLink> links_;
};

}  // namespace hccl
