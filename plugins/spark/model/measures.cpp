#include "spark/model/measures.hpp"

#include <algorithm>
#include <functional>

#include "spark/application/arithmetic.hpp"

namespace spark {
namespace {

using M = TaskMetrics;

template <auto Member>
Figure as_is(const M& metrics) {
  return std::invoke(Member, metrics);
}

template <auto Member>
Figure from_ms(const M& metrics) {
  return to_ns(metrics.*Member);
}

template <auto First, auto Second>
Figure both(const M& metrics) {
  return *as_is<First>(metrics) + *as_is<Second>(metrics);
}

// GC pauses can overlap the fetch wait and the shuffle write, so the result may be too low.
Figure computing_ns(const M& metrics) {
  const Int128 others_ns =
      (Int128{metrics.gc_ms} + metrics.fetch_wait_ms) * 1'000'000 + metrics.shuffle_write_ns;
  const std::int64_t run_ns = std::max<std::int64_t>(0, *to_ns(metrics.run_ms));
  return static_cast<std::int64_t>(std::clamp<Int128>(run_ns - others_ns, 0, run_ns));
}

enum class MetricKind { amount, part_of_time, peak };

struct MetricSpec {
  std::string_view name;
  std::string_view unit;
  Figure (*of)(const M& metrics);
  std::string_view description;
  MetricKind kind = MetricKind::amount;
};

constexpr MetricSpec metric_specs[] = {
    {"cpu_time", "ns", as_is<&M::cpu_ns>, "In the JVM; Python workers are left out"},
    {"gc_time", "ns", from_ms<&M::gc_ms>, "The JVM's pauses, which each running task counts",
     MetricKind::part_of_time},
    {"compute_time", "ns", computing_ns,
     "Running, less gc_time, wait_time and write_time; it includes reading the input",
     MetricKind::part_of_time},
    {"setup_time", "ns", from_ms<&M::deserialize_ms>, "Deserialising the task",
     MetricKind::part_of_time},
    {"wait_time", "ns", from_ms<&M::fetch_wait_ms>, "Waiting for shuffle blocks",
     MetricKind::part_of_time},
    {"write_time", "ns", as_is<&M::shuffle_write_ns>, "Writing shuffle files",
     MetricKind::part_of_time},
    {"bytes_read", "bytes", both<&M::input_bytes, &M::shuffle_read_bytes>, "Input and shuffle"},
    {"records_read", "count", both<&M::input_records, &M::shuffle_read_records>,
     "Input and shuffle"},
    {"bytes_written", "bytes", both<&M::output_bytes, &M::shuffle_write_bytes>,
     "Output and shuffle"},
    {"records_written", "count", both<&M::output_records, &M::shuffle_write_records>,
     "Output and shuffle"},
    {"spilled_bytes", "bytes", as_is<&M::disk_spilled_bytes>, "Spilled, as it lay on disk"},
    {"peak_memory", "bytes", as_is<&M::peak_execution_bytes>,
     "Of a task's sorts, joins and aggregations, or of an executor's heap", MetricKind::peak},

    {"executor_run_time", "ns", from_ms<&M::run_ms>, "Running on the executor, after set-up"},
    {"result_size", "bytes", as_is<&M::result_bytes>, "Sent to the driver"},
    {"memory_bytes_spilled", "bytes", as_is<&M::memory_spilled_bytes>,
     "Spilled, as it lay in memory"},
    {"input_bytes", "bytes", as_is<&M::input_bytes>, "From files, tables and the cache"},
    {"input_records", "count", as_is<&M::input_records>, "From files, tables and the cache"},
    {"output_bytes", "bytes", as_is<&M::output_bytes>, "To files and tables"},
    {"output_records", "count", as_is<&M::output_records>, "To files and tables"},
    {"shuffle_read_bytes", "bytes", as_is<&M::shuffle_read_bytes>, "From earlier stages"},
    {"shuffle_remote_bytes_read", "bytes", as_is<&M::remote_bytes>, "Of that, from other machines"},
    {"shuffle_read_records", "count", as_is<&M::shuffle_read_records>, "From earlier stages"},
    {"shuffle_write_bytes", "bytes", as_is<&M::shuffle_write_bytes>, "For later stages"},
    {"shuffle_write_records", "count", as_is<&M::shuffle_write_records>, "For later stages"},
};

sdk::Metric number(const sdk::Run& run, std::string_view name, std::string_view description) {
  return run.metric({.name = name, .description = description, .additive = false});
}

}  // namespace

Measures::Measures(const sdk::Run& run)
    : task_id_(number(run, "task_id", "The TID of the driver's log")),
      index_(number(run, "task_index", "Which of its stage attempt's tasks it is")),
      attempt_(number(run, "task_attempt", "0, or more for a retry or a speculative copy")),
      requested_cores_(
          run.metric({.name = "requested_cores",
                      .unit = "cores",
                      .description = "A task's spark.task.cpus, or an executor's cores",
                      .type = sdk::Type::real,
                      .additive = false})),
      overhead_time_(run.metric(
          {"overhead_time", "ns", "All but executor_run_time: scheduling, set-up and the result"})),
      requested_memory_(run.metric({.name = "requested_memory",
                                    .unit = "bytes",
                                    .description = "An executor's heap",
                                    .additive = false})),
      measures_(5 + std::size(metric_specs)) {
  for (const MetricSpec& each : metric_specs) {
    metrics_.push_back(run.metric({.name = each.name,
                                   .unit = each.unit,
                                   .description = each.description,
                                   .part_of_time = each.kind == MetricKind::part_of_time,
                                   .additive = each.kind != MetricKind::peak}));
    if (each.name == "peak_memory") peak_memory_ = metrics_.back();
  }
}

[[gnu::flatten]] std::span<const sdk::Measure> Measures::of(const TaskInfo& task,
                                                            const TaskMetrics& metrics,
                                                            std::optional<double> cores) {
  sdk::Measure* next = measures_.data();
  // An assignment would copy a measure that was only just written, which stalls the processor.
  const auto add = [&](sdk::Metric metric, const auto& value) {
    new (next++) sdk::Measure(metric(value));
  };
  add(task_id_, task.id);
  add(index_, task.index);
  add(attempt_, task.attempt);
  add(requested_cores_, cores);
  // The loop is unrolled at compile time, so that each metric is read without an indirect call.
  const auto add_metrics = [&]<std::size_t... Each>(std::index_sequence<Each...>) {
    (add(metrics_[Each], metric_specs[Each].of(metrics)), ...);
  };
  if (!metrics.present) return {measures_.data(), next};
  add_metrics(std::make_index_sequence<std::size(metric_specs)>());
  if (const Figure duration_ms = elapsed(task.launch_ms, task.finish_ms)) {
    add(overhead_time_,
        to_ns(std::max<std::int64_t>(0, *duration_ms - std::max<std::int64_t>(0, metrics.run_ms))));
  }
  return {measures_.data(), next};
}

std::span<const sdk::Measure> Measures::of_executor(Figure cores, Figure heap_bytes,
                                                    Figure peak_heap_bytes) {
  measures_[0] = requested_cores_(cores);
  measures_[1] = requested_memory_(heap_bytes);
  measures_[2] = peak_memory_(peak_heap_bytes);
  return std::span(measures_).first(3);
}

}  // namespace spark
