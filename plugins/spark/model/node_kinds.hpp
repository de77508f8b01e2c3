// Classifies the nodes of a plan by what they do, for Spark, NVIDIA's plugin and Photon alike.
#pragma once

#include <string>
#include <string_view>

#include "spark/log/events.hpp"

namespace spark {

struct NodeKind {
  std::string_view role;      // one of the host's operator roles, or empty
  std::string_view activity;  // for the stage's label; empty if the node is not worth naming
  bool keeps_rows = false;    // the node outputs as many rows as it receives
};

NodeKind kind_of(const PlanElement& node);

// Returns the node's description without its name and the ids that differ from run to run.
std::string detail_of(const PlanElement& node);

}  // namespace spark
