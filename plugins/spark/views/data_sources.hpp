#pragma once

#include <string>
#include <vector>

#include "spark/application/plan.hpp"

namespace spark {

struct DataSource {
  std::optional<NodeId> node;
  std::string format, location, pushed_filters, schema;
};

// The scans of DataSource V1, then of Hive, then of V2, the GPU and JDBC.
std::vector<DataSource> data_sources_of(const Plan& plan);

}  // namespace spark
