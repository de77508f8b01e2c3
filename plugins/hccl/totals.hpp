// Computes the "Total Op Info" rows: sums over the operators of one step and communicator.
#pragma once

#include <map>
#include <tuple>

#include "hccl/tables.hpp"

namespace hccl {

// The two original tools compute the same sums, but differ in grouping and in ratios.
enum class OriginalTool {
  // MindStudio Insight, for old merged data. A total covers a suffix across all rank sets, and is
  // labelled with the first set seen. A total of one row keeps that row's ratios, and 0/0 is NaN.
  insight,
  // msprof-analyze, when it merges ranks. Each rank set has its own totals, and x/0 is 0.
  msprof,
};

// Divides as msprof-analyze does: rounded to four decimals, and 0 if the divisor is 0.
double msprof_ratio(double dividend, double divisor);

class Totals {
 public:
  explicit Totals(OriginalTool tool) : tool_(tool) {}

  // These ignore rows that belong in no total. With OriginalTool::msprof, equal rank sets must be
  // one object.
  void add(const Operator& op, Rank rank, const Record& record);
  void add(const Operator& op, const Link& link);

  void write(Tables& tables) const;

 private:
  template <class Figures>
  struct Sum {
    RankSet rank_set;
    Figures figures;
    std::size_t rows = 0;
  };
  struct TransportSum : Sum<Transport> {
    std::map<double, Packets> packets;  // by size
  };
  struct RankSums {
    Sum<Timing> timing;
    std::map<std::string, TransportSum> transports;
  };
  struct Scope {
    std::int64_t step;
    std::string suffix;
    std::map<Rank, RankSums> ranks;
    std::map<std::tuple<Rank, Rank, std::string>, Sum<Link>> links;
  };

  Scope& scope_of(const Operator& op);
  bool counts_in_matrix(std::string_view op_sort) const;
  bool keeps_ratios(std::size_t rows) const { return tool_ == OriginalTool::insight && rows == 1; }
  double ratio(double dividend, double divisor) const;
  Timing total_of(const Sum<Timing>& sum) const;
  Transport total_of(const TransportSum& sum) const;

  OriginalTool tool_;
  std::vector<Scope> scopes_;  // in order of first appearance
  std::map<std::tuple<const std::string*, std::int64_t, std::string>, std::size_t> scope_numbers_;
};

}  // namespace hccl
