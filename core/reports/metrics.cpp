// The report `metrics`, which summarises each metric's values by scope and kind.
#include <algorithm>
#include <map>
#include <numeric>
#include <type_traits>

#include "reports/run_analysis.hpp"

namespace analyzer {
namespace {

// What a row covers: the scope, and the kind of event, group or resource.
using Owner = std::pair<std::string_view, Value>;

template <class T>
std::map<Owner, std::vector<T>> values_by_owner(const Run& run, MetricId metric) {
  std::map<Name, std::vector<T>> by_event_kind;
  run.events.for_each_measure<T>(metric, [&](std::size_t row, T value) {
    by_event_kind[run.events.kind(row)].push_back(value);
  });
  std::map<Owner, std::vector<T>> found;
  for (auto& [kind, values] : by_event_kind) {
    found[{"event", run.names.value(kind)}] = std::move(values);
  }
  const auto add = [&](std::string_view scope, Name kind, const std::vector<Measure>& measures) {
    for (const Measure& measure : measures) {
      if (measure.metric != metric) continue;
      found[{scope, run.names.value(kind)}].push_back(std::get<T>(measure.value));
    }
  };
  for (const auto& [name, group] : run.groups) add("group", group.kind, group.measures);
  for (const auto& [name, each] : run.resources) add("resource", each.kind, each.measures);
  add("run", no_name, run.measures);
  return found;
}

template <class T>
void add_rows(RunAnalysis& analysis, MetricId id, TableBuilder& table) {
  constexpr bool real = std::is_same_v<T, double>;
  const Metric& metric = analysis.run.metrics[id];
  for (auto& [owner, values] : values_by_owner<T>(analysis.run, id)) {
    // A floating-point sum depends on the order of its values.
    if constexpr (real) std::ranges::sort(values);
    const auto sum =
        std::accumulate(values.begin(), values.end(), std::conditional_t<real, double, Int128>{});
    Value total;
    if constexpr (real) {
      if (metric.additive) total = sum;
    } else if (metric.additive) {
      total = analysis.cell(sum);
    }
    const auto [min, median, p95, max] = percentiles(std::span(values), {0, 50, 95, 100});
    table.add({metric.name, owner.first, owner.second, metric.unit, analysis.cell(values.size()),
               total, min, median, p95, max,
               static_cast<double>(sum) / static_cast<double>(values.size()), metric.part_of_time,
               metric.description});
  }
}

}  // namespace

Table metrics_report(RunAnalysis& analysis) {
  TableBuilder table = start_report("metrics");
  for (const MetricId id : analysis.run.sorted_metrics()) {
    if (analysis.run.metrics[id].type == Type::real) {
      add_rows<double>(analysis, id, table);
    } else {
      add_rows<std::int64_t>(analysis, id, table);
    }
  }
  return std::move(table).finish();
}

}  // namespace analyzer
