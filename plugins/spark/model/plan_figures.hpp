// What each element of a plan did, by the totals of its accumulators.
#pragma once

#include <unordered_map>

#include "spark/application/plan.hpp"
#include "spark/model/node_kinds.hpp"

namespace spark {

struct ElementFigures {
  NodeKind kind;
  std::vector<std::size_t> inputs;  // the nearest elements below it that are nodes, clusters aside
  std::vector<StageAttemptId> stages;  // in order
  Figure rows_in, rows_out, time_ns, bytes, files;
};

class PlanTotals {
 public:
  // At the end of the stage, or of one of its tasks.
  void add(StageAttemptId stage, const std::vector<Accumulable>& accumulables);
  void add(const DriverAccumUpdates& driver);

  // By element. It uses up the plan's totals, so that a query around it, or a later one that reads
  // its cached result, does not count them again.
  std::vector<ElementFigures> take(const Plan& plan);

 private:
  struct Total {
    std::int64_t value = 0;
    std::vector<StageAttemptId> stages;
  };

  const Total* total_of(const PlanMetric& metric) const;
  Figure first_of(const PlanElement& element, std::initializer_list<std::string_view> names) const;
  Figure time_ns(const PlanElement& element) const;
  void measure(const PlanElement& element, const std::vector<ElementFigures>& all,
               ElementFigures& own) const;

  std::unordered_map<Id, Total> totals_;  // by accumulator
};

}  // namespace spark
