#include "reports/price.hpp"

#include "base/human_units.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

// Returns the finding's share of the run's price. If the run held slots, that is its share of the
// wall time. If tasks reserve their own cores, a group cannot lose more than it paid itself.
double share_of_price(const RunAnalysis& analysis, const Finding& finding, bool holds_slots) {
  const double share = *finding.share;
  // The share of `overprovisioned` is already a share of the reserved resources.
  if (holds_slots || !finding.group || finding.kind == "overprovisioned") return share;
  const EventTotals& all = analysis.all_tasks();
  const auto& groups = analysis.task_groups();
  const auto own =
      std::ranges::find(groups, analysis.run.names.find(*finding.group), &TaskGroup::name);
  if (own == groups.end() || all.core_ns <= 0 || cause_of(finding) == "job_failed") return share;
  return std::min(share * cores_per_task(own->totals) / cores_per_task(all),
                  is_pooled(finding) ? 1 : to_double(own->totals.core_ns) / to_double(all.core_ns));
}

}  // namespace

double cores_per_task(const EventTotals& tasks) {
  return tasks.core_ns && tasks.total_ns > 0 ? to_double(tasks.core_ns) / to_double(tasks.total_ns)
                                             : 1;
}

OptionalInt128 held_core_ns(const RunAnalysis& analysis) {
  if (!analysis.run.info.slice.where.empty()) return std::nullopt;
  const auto cores_metric = analysis.run.known_metric(well_known::requested_cores);
  const double cores_per_slot = cores_per_task(analysis.all_tasks());
  // A resource can hold more cores than its slots use, for example if GPUs limit the slots.
  const auto cores_of = [&](const Resource& resource) {
    const auto stated = number_of(find_measure(resource.measures, cores_metric));
    return stated ? std::max(0.0, *stated) : to_double(resource.slots) * cores_per_slot;
  };
  double core_ns = 0;
  for (const auto& [period, cores] : resource_loads(analysis.run, cores_of)) {
    core_ns += static_cast<double>(period.length_ns()) * cores;
  }
  return core_ns > 0 ? OptionalInt128(round_to_int64(core_ns)) : std::nullopt;
}

std::optional<double> price_of(const ReportOptions& options, OptionalInt128 core_ns) {
  if (!options.price || !core_ns) return std::nullopt;
  return to_double(core_ns) / ns_per_hour * *options.price;
}

OptionalInt128 paid_core_ns(const RunInfo& run, OptionalInt128 held_ns,
                            OptionalInt128 reserved_ns) {
  // An input may not record every slot.
  return std::max(held_ns, run.tasks_nest ? std::nullopt : reserved_ns);
}

std::optional<double> price_of_run(const RunAnalysis& analysis) {
  if (!analysis.options.price) return std::nullopt;
  return price_of(analysis.options, paid_core_ns(analysis.run.info, held_core_ns(analysis),
                                                 analysis.all_tasks().core_ns));
}

void price_findings(const RunAnalysis& analysis, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  const OptionalInt128 held_ns = held_core_ns(analysis);
  const OptionalInt128 paid_ns =
      paid_core_ns(analysis.run.info, held_ns, analysis.all_tasks().core_ns);
  if (!paid_ns) return;
  for (Finding& finding : findings) {
    if (!finding.core_ns && finding.share) {
      finding.core_ns = round_to_int64(to_double(paid_ns) *
                                       share_of_price(analysis, finding, held_ns.has_value()));
    }
    finding.price = price_of(analysis.options, finding.core_ns);
  }
}

}  // namespace analyzer
