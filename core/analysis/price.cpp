#include "price.hpp"

#include "timeline.hpp"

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

}  // namespace

double cores_per_task(const Tally& tasks) {
  return tasks.core_ns && tasks.total_ns > 0 ? real_of(tasks.core_ns) / real_of(tasks.total_ns) : 1;
}

Figure held_core_ns(const RunAnalysis& analysis) {
  if (!analysis.run.info.slice.where.empty()) return std::nullopt;
  double slot_ns = 0;
  for (const auto& [period, slots] : slot_loads(analysis.run)) {
    slot_ns += static_cast<double>(period.length_ns()) * slots;
  }
  if (slot_ns <= 0) return std::nullopt;
  return whole(slot_ns * cores_per_task(analysis.all_tasks()));
}

std::optional<double> price_of(const ReportOptions& options, Figure core_ns) {
  if (!options.price || !core_ns) return std::nullopt;
  return real_of(core_ns) / ns_per_hour * *options.price;
}

std::optional<double> price_of_run(const RunAnalysis& analysis) {
  if (!analysis.options.price) return std::nullopt;
  const Figure reserved_ns =
      analysis.run.info.tasks_nest ? std::nullopt : analysis.all_tasks().core_ns;
  // An input may not tell of every slot.
  return price_of(analysis.options, std::max(held_core_ns(analysis), reserved_ns));
}

void price_findings(const RunAnalysis& analysis, std::vector<Finding>& findings) {
  const auto of_run = price_of_run(analysis);
  if (!of_run) return;
  const bool holds_slots = held_core_ns(analysis).has_value();
  for (Finding& finding : findings) {
    if (finding.core_ns) {
      finding.price = price_of(analysis.options, finding.core_ns);
    } else if (finding.share) {
      finding.price = *of_run * share_of_price(analysis, finding, holds_slots);
    }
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
