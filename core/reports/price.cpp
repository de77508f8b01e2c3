#include "reports/price.hpp"

#include "reports/timeline.hpp"

namespace analyzer {
namespace {

std::vector<Column> with_price(std::vector<Column> columns, bool is_priced) {
  if (is_priced) columns.push_back(price_column());
  return columns;
}

// A share of the wall time is that share of the slots that were held. Where tasks reserve their own
// cores instead, a group pays for its own, and can lose no more than it paid.
double share_of_price(const RunAnalysis& analysis, const Finding& finding, bool holds_slots) {
  const double share = *finding.share;
  // The share of `overprovisioned` is already one of what was reserved.
  if (holds_slots || !finding.group || finding.kind == "overprovisioned") return share;
  const Tally& all = analysis.all_tasks();
  const auto& groups = analysis.task_groups();
  const auto own =
      std::ranges::find(groups, analysis.run.names.find(*finding.group), &TaskGroup::name);
  if (own == groups.end() || all.core_ns <= 0 || cause_of(finding) == "job_failed") return share;
  return std::min(share * cores_per_task(own->tally) / cores_per_task(all),
                  is_pooled(finding) ? 1 : real_of(own->tally.core_ns) / real_of(all.core_ns));
}

// The cores of each resource multiplied by its lifetime. A resource can hold more cores than its
// slots use, as where GPUs set the slots.
double held_area(const Run& run, double cores_per_slot) {
  const auto cores_metric = run.known_metric("requested_cores", "cores");
  const auto cores_of = [&](const Resource& resource) {
    for (const Measure& measure : resource.measures) {
      if (measure.metric == cores_metric)
        return std::max(0.0, number_of(measure.value).value_or(0));
    }
    return static_cast<double>(resource.slots.value_or(0)) * cores_per_slot;
  };
  double core_ns = 0;
  for (const auto& [period, cores] : resource_loads(run, cores_of)) {
    core_ns += static_cast<double>(period.length_ns()) * cores;
  }
  return core_ns;
}

}  // namespace

double cores_per_task(const Tally& tasks) {
  return tasks.core_ns && tasks.total_ns > 0 ? real_of(tasks.core_ns) / real_of(tasks.total_ns) : 1;
}

Figure held_core_ns(const RunAnalysis& analysis) {
  if (!analysis.run.info.slice.where.empty()) return std::nullopt;
  const double core_ns = held_area(analysis.run, cores_per_task(analysis.all_tasks()));
  return core_ns > 0 ? Figure(whole(core_ns)) : std::nullopt;
}

std::optional<double> price_of(const ReportOptions& options, Figure core_ns) {
  if (!options.price || !core_ns) return std::nullopt;
  return real_of(core_ns) / ns_per_hour * *options.price;
}

Figure paid_core_ns(const RunInfo& run, Figure held_ns, Figure reserved_ns) {
  // An input may not tell of every slot.
  return std::max(held_ns, run.tasks_nest ? std::nullopt : reserved_ns);
}

std::optional<double> price_of_run(const RunAnalysis& analysis) {
  if (!analysis.options.price) return std::nullopt;
  return price_of(analysis.options, paid_core_ns(analysis.run.info, held_core_ns(analysis),
                                                 analysis.all_tasks().core_ns));
}

void price_findings(const RunAnalysis& analysis, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  const Figure held_ns = held_core_ns(analysis);
  const Figure paid_ns = paid_core_ns(analysis.run.info, held_ns, analysis.all_tasks().core_ns);
  if (!paid_ns) return;
  for (Finding& finding : findings) {
    if (!finding.core_ns && finding.share) {
      finding.core_ns =
          whole(real_of(paid_ns) * share_of_price(analysis, finding, held_ns.has_value()));
    }
    finding.price = price_of(analysis.options, finding.core_ns);
  }
}

PricedTable::PricedTable(const ReportOptions& options, std::vector<Column> columns)
    : is_priced_(options.price.has_value()), rows_(with_price(std::move(columns), is_priced_)) {}

void PricedTable::add(std::initializer_list<Value> row, std::optional<double> price) {
  if (!is_priced_) return rows_.add(row);
  std::vector<Value> cells(row);
  cells.push_back(or_null(price));
  rows_.add(cells);
}

}  // namespace analyzer
