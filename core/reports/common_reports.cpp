#include "reports/common_reports.hpp"

#include <array>

#include "reports/operators.hpp"
#include "reports/timeline.hpp"

namespace analyzer {

std::span<const ReportBuilder> report_builders() {
  constexpr auto has_parts = [](const Run& run) {
    return std::ranges::any_of(run.metrics, &Metric::part_of_time);
  };
  static constexpr std::array all{
      ReportBuilder{"overview", overview_report},
      ReportBuilder{"groups", groups_report},
      ReportBuilder{"breakdown", breakdown_report},
      ReportBuilder{"operators", operators_report, nullptr, has_operators},
      ReportBuilder{"parts", parts_report, nullptr, has_parts},
      ReportBuilder{"resources", resources_report},
      ReportBuilder{"slowest", slowest_report},
      ReportBuilder{"events", events_report},
      ReportBuilder{"metrics", metrics_report},
      ReportBuilder{"failures", failures_report},
      ReportBuilder{"critical_path", critical_path_report, why_no_timeline},
      ReportBuilder{"scaling", scaling_report, why_no_slots},
  };
  return all;
}

}  // namespace analyzer
