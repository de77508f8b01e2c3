#include "common_reports.hpp"

#include <array>

#include "parallel.hpp"
#include "run_analysis.hpp"

namespace analyzer {
namespace {

constexpr std::array reports{
    CommonReport{"overview", "The run as a whole", overview_report},
    CommonReport{"groups", "Task time and its spread, by group", groups_report},
    CommonReport{"breakdown", "Time by the groups that hold no tasks themselves", breakdown_report},
    CommonReport{"resources", "Task time by machine or worker", resources_report},
    CommonReport{"slowest", "The longest tasks", slowest_report},
    CommonReport{"events", "Every event, with its metrics", events_report},
    CommonReport{"metrics", "Each metric's total and spread", metrics_report},
};

}  // namespace

std::span<const CommonReport> common_reports() { return reports; }

bool is_reserved_report(std::string_view name) {
  return find_named(reports, name) != nullptr ||
         contains({"findings", "failures", "operators", "critical_path", "scaling", "all", "runs",
                   "changes"},
                  name);
}

CommonTables build_common_reports(const Run& run, const Words& names, std::size_t slowest_rows,
                                  unsigned threads) {
  constexpr std::size_t events_worth_threads = 10'000;
  std::vector<CommonReport> wanted;
  std::ranges::copy_if(reports, std::back_inserter(wanted),
                       [&](const CommonReport& report) { return contains(names, report.name); });
  if (wanted.empty()) return {};
  if (run.events.size() < events_worth_threads) threads = 1;
  RunAnalysis analysis(run, slowest_rows, threads);
  CommonTables built{std::vector<Table>(wanted.size())};
  parallel_for(wanted.size(), threads, [&](std::size_t i) {
    built.tables[i] =
        wanted[i].build(analysis).finish(std::string(wanted[i].name), std::string(wanted[i].title));
  });
  if (analysis.overflowed()) {
    built.warnings.push_back("a sum does not fit in 64 bits (292 years), and is shown as null");
  }
  return built;
}

}  // namespace analyzer
