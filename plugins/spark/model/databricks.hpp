// Names the job of a Databricks log. Every application there is called "Databricks Shell", so the
// name comes from the tags of its cluster.
#pragma once

#include <string>

#include "spark/application/application.hpp"

namespace spark {

struct DatabricksJob {
  std::string name;  // for display; empty if the tags have no name
  std::string id;    // the same in each run of a scheduled job; empty on an interactive cluster
};

DatabricksJob databricks_job_of(const Application& app);

}  // namespace spark
