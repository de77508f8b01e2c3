// Builds the report `workload` from the tasks' well-known metrics and the query plans.
#include "reports/workload.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "model/well_known.hpp"
#include "reports/operators.hpp"

namespace analyzer {
namespace {

// These are in the order of the report's columns.
constexpr std::array summed_metrics{well_known::records_read,
                                    well_known::bytes_read,
                                    well_known::input_records,
                                    well_known::input_bytes,
                                    well_known::shuffle_read_bytes,
                                    well_known::bytes_written,
                                    well_known::shuffle_write_bytes,
                                    well_known::bytes_moved,
                                    well_known::spilled_bytes,
                                    well_known::cpu_time,
                                    well_known::gc_time,
                                    well_known::read_time,
                                    well_known::write_time,
                                    well_known::wait_time,
                                    well_known::overhead_time};

struct SummedMetric {
  std::size_t column;  // an index into `summed_metrics`
  MetricId id;
};

// The sums of one group. A run can have millions of groups and few of them have operators, so those
// are kept apart, in GroupOperators.
struct GroupWorkload {
  OptionalInt128 succeeded, lost_ns;
  std::vector<OptionalInt128> sums;  // for each of the summed metrics that the run has
};

struct GroupOperators {
  OptionalInt128 files;
  Name query = no_name;
  std::map<std::pair<std::string_view, std::string_view>, int> counts;  // by type and role
  const Operator* with_most_rows = nullptr;
};

// Returns those of `summed_metrics` that the run has. The summary shows only the sizes among them.
std::vector<SummedMetric> metrics_to_sum(const RunAnalysis& analysis) {
  std::vector<SummedMetric> metrics;
  for (std::size_t i = 0; i < summed_metrics.size(); ++i) {
    if (analysis.options.for_summary && summed_metrics[i].unit != "bytes") continue;
    if (const auto id = analysis.run.known_metric(summed_metrics[i])) metrics.push_back({i, *id});
  }
  return metrics;
}

// A negative amount is a format's way to say "unknown".
inline OptionalInt128 recorded_amount(const Value& value) {
  if (!(number_of(value) >= 0)) return std::nullopt;
  const auto* real = std::get_if<double>(&value);
  return real ? round_to_int64(*real) : std::get<std::int64_t>(value);
}

std::string operator_list(const GroupOperators& operators) {
  Strings entries;
  for (const auto& [kind, count] : operators.counts) {
    std::string entry = fmt::format("{} {}", count, kind.first);
    if (!kind.second.empty()) entry += fmt::format(" ({})", kind.second);
    std::erase(entry, ',');  // commas separate the entries
    entries.push_back(std::move(entry));
  }
  return join(entries);
}

class Workloads {
 public:
  Workloads(RunAnalysis& analysis, std::vector<SummedMetric> metrics)
      : analysis_(analysis),
        run_(analysis.run),
        workloads_(analysis.task_groups().size()),
        by_name_(run_.names.size()),
        metrics_(std::move(metrics)) {
    for (std::size_t i = 0; i < workloads_.size(); ++i)
      by_name_[analysis.task_groups()[i].name] = &workloads_[i];
    for (GroupWorkload& workload : workloads_) workload.sums.resize(metrics_.size());
    add_tasks();
    // These figures describe whole groups, so they are wrong for a slice of the tasks.
    if (!run_.info.slice.is_whole()) return;
    add_stated_totals();
    add_operators();
  }

  Table table() const {
    TableBuilder table = start_report("workload");
    const GroupOperators no_operators;
    std::vector<Value> cells;
    for (std::size_t i = 0; i < workloads_.size(); ++i) {
      prefetch_names(run_.names, analysis_.task_groups(), i, &TaskGroup::name);
      const Name name = analysis_.task_groups()[i].name;
      const GroupWorkload& workload = workloads_[i];
      cells = {run_.names.value(name), analysis_.cell(workload.succeeded),
               analysis_.cell(workload.lost_ns)};
      const std::size_t first_sum = cells.size();
      cells.resize(first_sum + summed_metrics.size());
      for (std::size_t j = 0; j < metrics_.size(); ++j)
        cells[first_sum + metrics_[j].column] = analysis_.cell(workload.sums[j]);
      const auto known = operators_.find(name);
      const GroupOperators& operators = known == operators_.end() ? no_operators : known->second;
      const std::string list = operator_list(operators);
      const Operator* largest = operators.with_most_rows;
      cells.insert(cells.end(),
                   {run_.names.value(operators.query), text_or_null(list),
                    analysis_.cell(operators.files), largest ? or_null(largest->rows_out) : Value(),
                    largest ? Value(largest->type) : Value()});
      table.add(cells);
    }
    return std::move(table).finish();
  }

 private:
  void add_tasks() {
    for (std::size_t row = 0; row < run_.events.size(); ++row) {
      if (!analysis_.is_task(row)) continue;
      const Event task = run_.events[row];
      GroupWorkload& workload = *by_name_[task.group];
      const bool is_lost = task.status == Status::failed || task.status == Status::killed;
      add_to(workload.succeeded, task.status == Status::ok ? 1 : 0);
      add_to(workload.lost_ns, is_lost ? task.duration_ns.value_or(0) : 0);
      if (task.status != Status::ok) continue;
      for (std::size_t i = 0; i < metrics_.size(); ++i)
        add_to(workload.sums[i], recorded_amount(run_.measure(row, metrics_[i].id)));
    }
  }

  // Covers the groups for which the input has only totals, and no tasks.
  void add_stated_totals() {
    for (const auto& [name, group] : run_.groups) {
      GroupWorkload* workload = by_name_[name];
      if (!workload || workload->succeeded) continue;
      for (std::size_t i = 0; i < metrics_.size(); ++i)
        workload->sums[i] = recorded_amount(find_measure(group.measures, metrics_[i].id));
    }
  }

  void add_operators() {
    const std::vector<Operator>& operators = analysis_.plans().operators();
    // An operator that others were fused into does no work of its own.
    std::set<Name> containers;
    for (const Operator& each : operators) containers.insert(each.group->parent);
    for (const Operator& each : operators) {
      // The rows and time of an operator that spans groups cannot be divided among them.
      if (each.stages.size() != 1 || containers.contains(each.group->name)) continue;
      GroupOperators& of_group = operators_[each.stages.front()->name];
      if (of_group.query == no_name) of_group.query = each.query;
      if (each.role.empty() && !each.time_ns) continue;
      ++of_group.counts[{each.type, each.role}];
      add_to(of_group.files, each.files);
      const Operator*& largest = of_group.with_most_rows;
      if (each.rows_out > (largest ? largest->rows_out : std::nullopt)) largest = &each;
    }
  }

  RunAnalysis& analysis_;
  const Run& run_;
  std::vector<GroupWorkload> workloads_;
  std::vector<GroupWorkload*> by_name_;
  std::unordered_map<Name, GroupOperators> operators_;
  std::vector<SummedMetric> metrics_;
};

}  // namespace

Table workload_report(RunAnalysis& analysis) {
  std::vector<SummedMetric> metrics = metrics_to_sum(analysis);
  if (analysis.options.for_summary && metrics.empty()) return start_report("workload").finish();
  return Workloads(analysis, std::move(metrics)).table();
}

}  // namespace analyzer
