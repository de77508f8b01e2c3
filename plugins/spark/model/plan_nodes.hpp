// Tells what a plan's node does and which table or path it reads or writes, for Spark, NVIDIA's
// plugin and Photon alike.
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

// These functions return the table, or else the path. They return an empty string if the node names
// neither, as for an RDD or local rows.
std::string source_of_scan(const PlanElement& scan, const std::vector<ScanPath>& whole_paths);
std::string source_of_write(const PlanElement& write);

// Returns "sales" for both "s3://bucket/sales/day=7" and "catalog.shop.sales".
std::string_view short_name_of(std::string_view source);

// Returns a fingerprint that is equal for two scans of a source only if they read the same data.
std::string selection_of(const PlanElement& scan, Figure bytes, Figure rows);

}  // namespace spark
