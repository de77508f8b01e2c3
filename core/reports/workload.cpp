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

struct GroupWorkload {
  OptionalInt128 succeeded, lost_ns, files;
  std::array<OptionalInt128, summed_metrics.size()> sums;
  Name query = no_name;
  std::map<std::pair<std::string_view, std::string_view>, int> operators;  // by type and role
  const Operator* with_most_rows = nullptr;
};

// A negative amount is a format's way to say "unknown".
OptionalInt128 recorded_amount(const Value& value) {
  if (!(number_of(value) >= 0)) return std::nullopt;
  const auto* real = std::get_if<double>(&value);
  return real ? round_to_int64(*real) : std::get<std::int64_t>(value);
}

std::string operator_list(const GroupWorkload& workload) {
  Strings entries;
  for (const auto& [kind, count] : workload.operators) {
    std::string entry = fmt::format("{} {}", count, kind.first);
    if (!kind.second.empty()) entry += fmt::format(" ({})", kind.second);
    std::erase(entry, ',');  // commas separate the entries
    entries.push_back(std::move(entry));
  }
  return join(entries);
}

class Workloads {
 public:
  explicit Workloads(RunAnalysis& analysis)
      : analysis_(analysis),
        run_(analysis.run),
        workloads_(analysis.task_groups().size()),
        by_name_(run_.names.size()) {
    for (std::size_t i = 0; i < workloads_.size(); ++i)
      by_name_[analysis.task_groups()[i].name] = &workloads_[i];
    for (std::size_t i = 0; i < summed_metrics.size(); ++i) {
      if (const auto id = run_.known_metric(summed_metrics[i])) metrics_.emplace_back(i, *id);
    }
    add_tasks();
    // These figures describe whole groups, so they are wrong for a slice of the tasks.
    if (!run_.info.slice.is_whole()) return;
    add_stated_totals();
    add_operators();
  }

  Table table() const {
    TableBuilder table = start_report("workload");
    for (const TaskGroup& group : analysis_.task_groups()) {
      const GroupWorkload& workload = *by_name_[group.name];
      std::vector<Value> cells{run_.names.value(group.name), analysis_.cell(workload.succeeded),
                               analysis_.cell(workload.lost_ns)};
      for (const OptionalInt128 sum : workload.sums) cells.push_back(analysis_.cell(sum));
      const std::string operators = operator_list(workload);
      const Operator* largest = workload.with_most_rows;
      cells.insert(cells.end(),
                   {run_.names.value(workload.query), text_or_null(operators),
                    analysis_.cell(workload.files), largest ? or_null(largest->rows_out) : Value(),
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
      for (const auto& [column, metric] : metrics_)
        add_to(workload.sums[column], recorded_amount(run_.measure(row, metric)));
    }
  }

  // Covers the groups for which the input has only totals, and no tasks.
  void add_stated_totals() {
    for (const auto& [name, group] : run_.groups) {
      GroupWorkload* workload = by_name_[name];
      if (!workload || workload->succeeded) continue;
      for (const auto& [column, metric] : metrics_)
        workload->sums[column] = recorded_amount(find_measure(group.measures, metric));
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
      GroupWorkload& workload = *by_name_[each.stages.front()->name];
      if (workload.query == no_name) workload.query = each.query;
      if (each.role.empty() && !each.time_ns) continue;
      ++workload.operators[{each.type, each.role}];
      add_to(workload.files, each.files);
      const Operator*& largest = workload.with_most_rows;
      if (each.rows_out > (largest ? largest->rows_out : std::nullopt)) largest = &each;
    }
  }

  RunAnalysis& analysis_;
  const Run& run_;
  std::vector<GroupWorkload> workloads_;
  std::vector<GroupWorkload*> by_name_;
  std::vector<std::pair<std::size_t, MetricId>> metrics_;  // each with its index into `sums`
};

}  // namespace

Table workload_report(RunAnalysis& analysis) { return Workloads(analysis).table(); }

}  // namespace analyzer
