// Finds the data sources that a plan scans, as the profiler lists them.
#pragma once

#include <string>
#include <vector>

#include "spark/application/plan.hpp"

namespace spark {

struct DataSource {
  std::optional<NodeId> node;
  std::string format, location, pushed_filters, schema;
};

// Returns the DataSource V1 scans first, then the Hive scans, and then V2, GPU and JDBC scans.
std::vector<DataSource> data_sources_of(const Plan& plan);

}  // namespace spark
