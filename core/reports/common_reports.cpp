#include "reports/common_reports.hpp"

#include "reports/efficiency.hpp"
#include "reports/operators.hpp"
#include "reports/timeline.hpp"
#include "reports/usage.hpp"
#include "reports/workload.hpp"

namespace analyzer {

std::span<const ReportBuilder> report_builders() {
  constexpr auto has_parts = [](const Run& run) {
    return std::ranges::any_of(run.metrics, &Metric::part_of_time);
  };
  static constexpr ReportBuilder all[] = {
      {"overview", overview_report},
      {"wall_time", wall_time_report, why_no_wall_time},
      {"groups", groups_report},
      {"breakdown", breakdown_report},
      {"operators", operators_report, nullptr, has_operators},
      {"parts", parts_report, nullptr, has_parts},
      {"resources", resources_report},
      {"slowest", slowest_report},
      {"events", events_report},
      {"metrics", metrics_report},
      {"failures", failures_report},
      {"critical_path", critical_path_report, why_no_timeline},
      {"scaling", scaling_report, why_no_slots},
      {"workload", workload_report},
      {"usage", usage_report, nullptr, has_usage},
      {"efficiency", efficiency_report, nullptr, has_efficiency},
  };
  return all;
}

}  // namespace analyzer
