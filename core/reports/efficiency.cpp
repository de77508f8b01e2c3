#include "reports/efficiency.hpp"

#include "reports/usage.hpp"

namespace analyzer {
namespace {

// Divides the tasks' total use by their total request. A task counts only if it records both.
struct Quotient {
  double used = 0, requested = 0;

  void add(double use, double request, double weight = 1) {
    if (use <= 0 || request <= 0) return;
    used += use * weight;
    requested += request * weight;
  }
  Value value() const { return requested > 0 ? Value(used / requested) : Value(); }
};

struct Efficiency {
  std::int64_t tasks = 0, cached = 0;
  OptionalInt128 queue_ns;
  Quotient cores, cpu, memory, time;
  double peak_bytes = 0, requested_bytes = 0;
};

Value bytes_unless_zero(double bytes) { return bytes > 0 ? Value(round_to_int64(bytes)) : Value(); }

}  // namespace

bool has_efficiency(const Run& run) {
  return has_usage(run) || run.names.find(well_known::cached) != no_name;
}

Table efficiency_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  TableBuilder table = start_report("efficiency");
  if (!has_efficiency(run)) return std::move(table).finish();
  const bool is_cpu_whole = !run.info.attributes.contains(well_known::cpu_time_is_partial);
  const auto cpu_time = is_cpu_whole ? run.known_metric(well_known::cpu_time) : std::nullopt;
  const auto peak_memory = run.known_metric(well_known::peak_memory),
             requested_cores = run.known_metric(well_known::requested_cores),
             requested_memory = run.known_metric(well_known::requested_memory),
             requested_time = run.known_metric(well_known::requested_time),
             queue_time = run.known_metric(well_known::queue_time);
  const Name cached = run.names.find(well_known::cached);

  Efficiency of_run;
  std::unordered_map<Name, Efficiency> by_group;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!analysis.is_task(event) && event.kind != cached) continue;
    const auto figure = [&](std::optional<MetricId> metric) {
      return metric_or(run, row, metric, 0);
    };
    const double duration_ns = to_double(event.duration_ns), cpu_ns = figure(cpu_time);
    const double peak = figure(peak_memory), request = figure(requested_memory);
    const double cores = figure(requested_cores), limit_ns = figure(requested_time);
    const double queue_ns = metric_or(run, row, queue_time, -1);
    for (Efficiency* each : {&of_run, &by_group[event.group]}) {
      ++(event.kind == cached ? each->cached : each->tasks);
      if (event.kind == cached) continue;
      if (queue_ns >= 0) add_to(each->queue_ns, round_to_int64(queue_ns));
      each->peak_bytes = std::max(each->peak_bytes, peak);
      each->requested_bytes = std::max(each->requested_bytes, request);
      // A scheduler adds up a job's use only when the job ends.
      if (event.status == Status::unfinished) continue;
      each->cores.add(cpu_ns, duration_ns);
      each->cpu.add(cpu_ns, duration_ns * cores);
      each->memory.add(peak, request, std::max(duration_ns, 1.0));
      each->time.add(duration_ns, limit_ns);
    }
  }
  // The report needs single tasks, so it stays empty if the input has only totals for each group.
  if (by_group.empty()) return std::move(table).finish();
  const auto add_row = [&](std::string_view scope, Name group, const Efficiency& each) {
    table.add({scope, run.names.value(group), each.tasks, each.cached, analysis.cell(each.queue_ns),
               each.cores.value(), each.cpu.value(), each.memory.value(), each.time.value(),
               bytes_unless_zero(each.peak_bytes), bytes_unless_zero(each.requested_bytes)});
  };
  add_row("run", no_name, of_run);
  for (const TaskGroup& group : analysis.task_groups())
    add_row("group", group.name, by_group[group.name]);
  return std::move(table).finish();
}

}  // namespace analyzer
