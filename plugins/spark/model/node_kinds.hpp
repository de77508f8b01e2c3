// What a node of a plan does, whether it is Spark's own, NVIDIA's or Photon's.
#pragma once

#include <string>
#include <string_view>

#include "spark/log/events.hpp"

namespace spark {

struct NodeKind {
  std::string_view role;      // as the host knows them
  std::string_view activity;  // for the label of its stage; empty if it is not worth naming
  bool keeps_rows = false;    // it gives as many as it gets
};

NodeKind kind_of(const PlanElement& node);

// Its description without its name, and without the ids that differ from run to run.
std::string detail_of(const PlanElement& node);

}  // namespace spark
