#include "spark/application/plan.hpp"

#include <map>
#include <string_view>
#include <tuple>

#include "spark/text.hpp"

namespace spark {
namespace {

// Maps each element to the index of the first element with an identical subtree: the same name,
// description and children.
std::vector<std::size_t> first_identical(const PlanTree& tree) {
  using Shape = std::tuple<std::vector<std::size_t>, std::string_view, std::string_view>;
  std::map<Shape, std::size_t> firsts;
  std::vector<std::size_t> equals;
  for (const PlanElement& element : tree) {
    std::vector<std::size_t> children;
    for (const std::size_t child : element.children) children.push_back(equals[child]);
    const Shape shape(std::move(children), element.name, element.description);
    equals.push_back(firsts.try_emplace(shape, equals.size()).first->second);
  }
  return equals;
}

}  // namespace

class Plan::GraphBuilder {
 public:
  explicit GraphBuilder(Plan& plan)
      : plan_(plan), identical_(first_identical(plan.tree_)), seen_(identical_.size()) {}

  void run() {
    plan_.node_of_element_.resize(identical_.size());
    if (!identical_.empty()) visit(identical_.size() - 1, std::nullopt);
    for (const NodeId node : top_) {
      const std::vector<NodeId>& members = plan_.nodes_[node].members;
      plan_.order_.insert(plan_.order_.end(), members.begin(), members.end());
      plan_.order_.push_back(node);
    }
    std::map<std::size_t, NodeId> first_nodes;
    for (NodeId node = 0; node < plan_.nodes_.size(); ++node) {
      first_nodes.try_emplace(identical_[plan_.nodes_[node].element], node);
    }
    for (std::size_t element = 0; element < identical_.size(); ++element) {
      const auto equal = first_nodes.find(identical_[element]);
      std::optional<NodeId>& node = plan_.node_of_element_[element];
      if (!node && equal != first_nodes.end()) node = equal->second;
    }
  }

 private:
  using Cluster = std::optional<NodeId>;

  // The first rule that matches applies. The JSON reader's depth limit bounds the recursion.
  void visit(std::size_t element, Cluster cluster) {
    std::string_view name = plan_.tree_[element].name;
    if (name.starts_with("Gpu")) name.remove_prefix(3);
    const std::vector<std::size_t>& children = plan_.tree_[element].children;
    const bool child_is_seen = !children.empty() && seen_[identical_[children.front()]];
    const auto visit_child = [&](Cluster within) {
      if (!children.empty()) visit(children.front(), within);
    };

    if (name.starts_with("WholeStageCodegen")) {
      const NodeId own = add_node(element, std::nullopt);
      plan_.nodes_[own].is_cluster = true;
      return visit_child(own);
    }
    if (name == "InputAdapter" || name == "TableCacheQueryStage") return visit_child(std::nullopt);
    if (name == "BroadcastQueryStage" || name == "ShuffleQueryStage") {
      if (!child_is_seen) visit_child(std::nullopt);
      return;
    }
    if (name == "Subquery" || name == "SubqueryBroadcast") {
      if (seen_[identical_[element]]) return;
      cluster.reset();
    }
    if (name == "ReusedExchange" && child_is_seen) return;
    if (name == "ReusedSubquery") return visit_child(cluster);

    add_node(element, cluster);
    if (contains(name, "Exchange") || contains(name, "Subquery")) seen_[identical_[element]] = true;
    for (const std::size_t child : children) visit(child, cluster);
  }

  NodeId add_node(std::size_t element, Cluster cluster) {
    const NodeId node = plan_.nodes_.size();
    plan_.nodes_.push_back({element});
    plan_.node_of_element_[element] = node;
    (cluster ? plan_.nodes_[*cluster].members : top_).push_back(node);
    return node;
  }

  Plan& plan_;
  std::vector<std::size_t> identical_;
  std::vector<bool> seen_;  // indexed by the first identical element
  std::vector<NodeId> top_;
};

Plan::Plan(PlanTree tree) : tree_(std::move(tree)) { GraphBuilder(*this).run(); }

}  // namespace spark
