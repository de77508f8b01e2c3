#pragma once

#include <tuple>

#include "hccl/output.hpp"
#include "hccl/rank_sets.hpp"

namespace hccl {

// Joins the ranks' matrices. Their links hold ranks that are local to the communicator, and only a
// rank's own file shows which of those it is, by its local copy "a-a". So all are read first.
class MatrixMerge {
 public:
  // Each link follows its operator.
  void add(const Operator& op);
  void add(Rank owner, const Link& link);

  // With the totals.
  void write(RankSets& rank_sets, const sdk::Entry& input, Output& output);

 private:
  using Number = std::uint32_t;
  struct Held {
    Number op, transport, op_name;
    Rank owner, source, destination;
    double size_mb, time_ms;
  };
  // Of a rank set, step and suffix: the global rank of each local one.
  using Communicator = std::tuple<const std::string*, std::int64_t, std::string>;
  using GlobalRanks = std::map<Communicator, std::map<Rank, Rank>>;

  Number number_of(const std::string& text);
  void join_sections(RankSets& rank_sets);
  GlobalRanks find_global_ranks() const;
  Link sum_of(std::span<const Held> parts) const;

  std::vector<Operator> operators_;  // in the order in which they were met
  std::map<std::tuple<bool, std::int64_t, std::string, std::string>, Number> operator_numbers_;
  Number current_ = 0;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, Number> text_numbers_;
  std::vector<Held> links_;
};

}  // namespace hccl
