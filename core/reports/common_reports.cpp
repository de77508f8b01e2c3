#include "reports/common_reports.hpp"

#include <array>

#include "base/parallel.hpp"
#include "diagnosis/diagnosis.hpp"
#include "reports/operators.hpp"
#include "reports/price.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

bool has_parts(const Run& run) { return std::ranges::any_of(run.metrics, &Metric::part_of_time); }

constexpr std::array reports{
    CommonReport{"overview", "The run as a whole", overview_report},
    CommonReport{"findings", "What cost time, how much, and what to change", nullptr},
    CommonReport{"groups", "Task time and its spread, by group", groups_report},
    CommonReport{"breakdown", "Time by the groups that hold no tasks themselves", breakdown_report},
    CommonReport{"operators", "The steps of each query's plan, with their rows and time",
                 operators_report, nullptr, has_operators},
    CommonReport{"parts", "How the time of the run, each group and each resource divides",
                 parts_report, nullptr, has_parts},
    CommonReport{"resources", "Task time by machine or worker", resources_report},
    CommonReport{"slowest", "The longest tasks", slowest_report},
    CommonReport{"events", "Every event, with its metrics", events_report},
    CommonReport{"metrics", "Each metric's total and spread", metrics_report},
    CommonReport{"failures", "Failed events and the time lost in them, by reason", failures_report},
    CommonReport{"critical_path", "The chain of groups and gaps that set the wall time",
                 critical_path_report, why_no_timeline},
    CommonReport{"scaling", "Wall time and slot-hours on other numbers of slots", scaling_report,
                 why_no_slots},
};

}  // namespace

std::span<const CommonReport> common_reports() { return reports; }

TableBuilder findings_report(const ReportOptions& options, const std::vector<Finding>& findings,
                             const std::function<Value(const std::string&)>& label_of) {
  PricedTable table(options, {text_column("kind"), text_column("severity"), text_column("group"),
                              text_column("label"), text_column("resource"), time_column("cost_ns"),
                              ratio_column("share"), text_column("message"), text_column("advice"),
                              text_column("evidence")});
  for (const Finding& each : findings) {
    table.add({each.kind, name_of(each.severity), or_null(each.group),
               each.group ? label_of(*each.group) : Value(), or_null(each.resource),
               or_null(each.cost_ns), or_null(each.share), each.message, each.advice,
               evidence_text(each)},
              each.price);
  }
  return std::move(table).rows();
}

bool is_reserved_report(std::string_view name) {
  return contains(
      {"overview", "groups", "breakdown", "resources", "slowest", "events", "metrics", "findings",
       "failures", "operators", "critical_path", "scaling", "all", "runs", "changes"},
      name);
}

CommonTables build_common_reports(const Run& run, const Strings& names,
                                  const ReportOptions& options, unsigned threads,
                                  const Adviser& advise) {
  constexpr std::size_t events_worth_threads = 10'000;
  std::vector<CommonReport> wanted;
  std::ranges::copy_if(reports, std::back_inserter(wanted), [&](const CommonReport& report) {
    return report.build && contains(names, report.name);
  });
  const bool diagnosed = options.findings || contains(names, "findings");
  if (wanted.empty() && !diagnosed) return {};
  if (run.events.size() < events_worth_threads) threads = 1;
  RunAnalysis analysis(run, options, threads);
  CommonTables built{std::vector<Table>(wanted.size())};
  const auto finish = [](TableBuilder rows, const CommonReport& report) {
    return std::move(rows).finish(std::string(report.name), std::string(report.title));
  };
  // The diagnosis takes longest, so it starts first.
  parallel_for(wanted.size() + 1, threads, [&](std::size_t i) {
    if (i > 0) {
      built.tables[i - 1] = finish(wanted[i - 1].build(analysis), wanted[i - 1]);
    } else if (diagnosed) {
      built.findings = diagnose(analysis);
    }
  });
  if (advise) std::ranges::for_each(built.findings, advise);
  if (diagnosed) add_own_findings(analysis, built.findings);
  price_findings(analysis, built.findings);
  if (contains(names, "findings")) {
    const auto label_of = [&](const std::string& group) {
      const Name name = run.names.find(group);
      return name == no_name ? Value(group) : run.group_label(name);
    };
    built.tables.push_back(finish(findings_report(options, built.findings, label_of),
                                  *find_named(reports, "findings")));
  }
  if (analysis.overflowed()) {
    built.warnings.push_back("a sum does not fit in 64 bits (292 years), and is shown as null");
  }
  return built;
}

}  // namespace analyzer
