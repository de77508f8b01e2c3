// Builds the label that says what a stage does, such as "scan store_sales, join".
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "spark/model/plan_nodes.hpp"

namespace spark {

class StageLabels {
 public:
  // Call it for each node that ran in the stage, in data-flow order.
  void add(Id stage, const NodeKind& kind, std::string_view source);
  std::string of(const StageInfo& stage, bool is_in_query) const;
  // Returns only the scans in the stage's label, such as "scan store_sales".
  std::string scans_of(Id stage) const;

 private:
  std::unordered_map<Id, std::vector<std::string>> activities_;
};

}  // namespace spark
