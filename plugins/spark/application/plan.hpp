// A query's plan as the graph that Spark's SQL tab draws. The log has only a tree, which has no
// node ids and repeats each reused subtree, so this code assigns the ids the way Spark does.
#pragma once

#include <optional>
#include <vector>

#include "spark/log/events.hpp"

namespace spark {

// An index into Plan::nodes().
using NodeId = std::size_t;

struct PlanNode {
  std::size_t element;            // an index into Plan::tree()
  bool is_cluster = false;        // a WholeStageCodegen node, which groups other nodes
  std::vector<NodeId> members{};  // the nodes inside a cluster
};

class Plan {
 public:
  Plan() = default;
  explicit Plan(PlanTree tree);

  const PlanTree& tree() const { return tree_; }
  const std::vector<PlanNode>& nodes() const { return nodes_; }
  const PlanElement& operator[](NodeId node) const { return tree_[nodes_[node].element]; }
  // Returns the nodes from the root down, with each cluster's members just before the cluster.
  const std::vector<NodeId>& order() const { return order_; }
  // Returns the node made from this tree element or from an identical one, or nullopt if none was.
  std::optional<NodeId> node_of(std::size_t element) const { return node_of_element_[element]; }

 private:
  class GraphBuilder;

  PlanTree tree_;
  std::vector<PlanNode> nodes_;
  std::vector<NodeId> order_;
  std::vector<std::optional<NodeId>> node_of_element_;
};

}  // namespace spark
