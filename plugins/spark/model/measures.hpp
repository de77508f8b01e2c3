#pragma once

#include <vector>

#include <analyzer/sdk.hpp>

#include "spark/log/events.hpp"

namespace spark {

// A task's metrics, under the host's well-known names where one fits.
class Measures {
 public:
  explicit Measures(const sdk::Run& run);

  // Valid until the next call.
  std::span<const sdk::Measure> of(const TaskInfo& task, const TaskMetrics& metrics,
                                   std::optional<double> cores);

  // For an executor.
  sdk::Measure requested_cores(Figure cores) const { return requested_cores_(cores); }

 private:
  sdk::Metric task_id_, index_, attempt_, requested_cores_, overhead_time_;
  std::vector<sdk::Metric> recorded_;
  std::vector<sdk::Measure> measures_;
};

}  // namespace spark
