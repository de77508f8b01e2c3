// Finds which table or path a plan node reads or writes.
#pragma once

#include <string>

#include "spark/log/events.hpp"

namespace spark {

// These functions return the table, or else the path. They return an empty string if the node names
// neither, as for an RDD or local rows.
std::string source_of_scan(const PlanElement& scan, const std::vector<ScanPath>& whole_paths);
std::string source_of_write(const PlanElement& write);

// Returns "sales" for both "s3://bucket/sales/day=7" and "catalog.shop.sales".
std::string_view short_name_of(std::string_view source);

// Returns a fingerprint that is equal for two scans of a source only if they read the same data.
std::string selection_of(const PlanElement& scan, Figure bytes, Figure rows);

}  // namespace spark
