#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "spark/model/node_kinds.hpp"

namespace spark {

// What each stage does: "scan store_sales, join".
class StageLabels {
 public:
  // For the nodes that ran in it, in the order of the data's flow.
  void add(Id stage, const NodeKind& kind, std::string_view source);
  std::string of(const StageInfo& stage, bool is_of_query) const;
  // Of that, only "scan store_sales" and the like.
  std::string scans_of(Id stage) const;

 private:
  std::unordered_map<Id, std::vector<std::string>> activities_;
};

}  // namespace spark
