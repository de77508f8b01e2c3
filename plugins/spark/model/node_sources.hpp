// Which data a scan reads or a write makes.
#pragma once

#include <string>

#include "spark/log/events.hpp"

namespace spark {

// The table, or else the path. Empty if the node names neither, as for an RDD or local rows.
std::string source_of_scan(const PlanElement& scan, const std::vector<ScanPath>& whole_paths);
std::string source_of_write(const PlanElement& write);

// "sales" of "s3://bucket/sales/day=7" and of "catalog.shop.sales".
std::string_view short_name_of(std::string_view source);

// Equal for two scans of one source only if they read the same data.
std::string selection_of(const PlanElement& scan, Figure bytes, Figure rows);

}  // namespace spark
