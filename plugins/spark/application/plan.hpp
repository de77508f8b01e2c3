// A query's plan as the graph that Spark's SQL tab draws. The log has only a tree, with no ids and
// with a reused subtree written out again, so the ids must be handed out as Spark does it.
#pragma once

#include <optional>
#include <vector>

#include "spark/log/events.hpp"

namespace spark {

// An index into Plan::nodes().
using NodeId = std::size_t;

struct PlanNode {
  std::size_t element;            // in the tree
  bool is_cluster = false;        // one stage of whole-stage code generation
  std::vector<NodeId> members{};  // of a cluster
};

class Plan {
 public:
  Plan() = default;
  explicit Plan(PlanTree tree);

  const PlanTree& tree() const { return tree_; }
  const std::vector<PlanNode>& nodes() const { return nodes_; }
  const PlanElement& operator[](NodeId node) const { return tree_[nodes_[node].element]; }
  // From the top, with each cluster's members just before the cluster.
  const std::vector<NodeId>& order() const { return order_; }
  // The node that was made from this element of the tree, or else from an equal one.
  std::optional<NodeId> node_of(std::size_t element) const { return node_of_element_[element]; }

 private:
  class Walk;

  PlanTree tree_;
  std::vector<PlanNode> nodes_;
  std::vector<NodeId> order_;
  std::vector<std::optional<NodeId>> node_of_element_;
};

}  // namespace spark
