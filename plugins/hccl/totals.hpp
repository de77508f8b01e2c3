// The "Total Op Info" rows: sums over the operators of one step and communicator.
#pragma once

#include <map>
#include <tuple>

#include "hccl/tables.hpp"

namespace hccl {

// The two original tools sum alike, and differ in the rest.
enum class Rules {
  // MindStudio Insight, for old merged data. A total covers a suffix under any rank set, and has
  // the first that was met. A total of one row keeps that row's ratios, and 0/0 is NaN.
  insight,
  // msprof-analyze, when it merges ranks. Each rank set has its own totals, and x/0 is 0.
  msprof,
};

// As msprof-analyze computes a ratio or a bandwidth.
double msprof_ratio(double dividend, double divisor);

class Totals {
 public:
  explicit Totals(Rules rules) : rules_(rules) {}

  // They ignore what counts for no total. Equal rank sets must be one object under Rules::msprof.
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
  bool keeps_ratios(std::size_t rows) const { return rules_ == Rules::insight && rows == 1; }
  double ratio(double dividend, double divisor) const;
  Timing total_of(const Sum<Timing>& sum) const;
  Transport total_of(const TransportSum& sum) const;

  Rules rules_;
  std::vector<Scope> scopes_;  // in the order in which they were met
  std::map<std::tuple<const std::string*, std::int64_t, std::string>, std::size_t> scope_numbers_;
};

}  // namespace hccl
