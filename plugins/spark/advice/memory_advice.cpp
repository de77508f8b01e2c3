// Words the advice on executors' memory. A log seldom says how large the nodes are, and an
// executor that no node can hold never starts. So advice to grow one always names that condition.
#include "spark/advice/memory_advice.hpp"

#include <cmath>

#include <fmt/format.h>

#include "spark/advice/partition_advice.hpp"
#include "spark/advice/wording.hpp"
#include "spark/text.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// A heap of this size has usually been fitted to its node, which then has no room for a larger one.
constexpr double fitted_heap_bytes = 8 * gibibyte;
// A heap that ran out grows to at least this size, since a small one is mostly Spark's own.
constexpr double least_grown_heap_bytes = 2 * gibibyte;

double grown_heap_bytes(double heap_bytes) {
  return whole_mebibytes(std::max(2 * heap_bytes, least_grown_heap_bytes));
}

// If a standalone worker runs several executors, larger ones may be fewer, which would cost cores.
bool is_growth_free(const AdviceContext& context) {
  return !context.is_standalone() || !context.is_set(conf::executor_cores);
}

// Returns how many times smaller the tasks must be for their data to fit in memory.
double shrinkage_to_stop_spilling(const AdviceContext& context) {
  const double room_bytes = room_of_task_bytes(context);
  const double task_bytes =
      std::max(context.number("spilled_bytes") / std::max(1.0, context.number("spilling_tasks")),
               context.number("bytes_read") / std::max(1.0, context.number("tasks")));
  // The tasks did spill, so they must shrink even if this estimate says that they fit.
  constexpr double min_shrinkage = 4;
  return std::max(min_shrinkage, std::ceil(task_bytes * max_expansion_in_memory / room_bytes));
}

}  // namespace

std::string more_driver_heap(const AdviceContext& context) {
  if (context.platform() == Platform::databricks) return "choose a driver type with more memory";
  return fmt::format(
      "submit with {} if the machine has room",
      context.changed(conf::driver_heap, grown_heap_bytes(context.value(conf::driver_heap))));
}

std::string more_heap_per_task(const AdviceContext& context) {
  // A smaller step is not worth another failed run.
  constexpr double min_growth = 1.25;
  if (context.has_fixed_executor_sizes())
    return "choose a worker type with more memory for each core";
  if (context.is_local()) return more_driver_heap(context);
  const double heap_bytes = context.value(conf::executor_heap);
  const double grown_bytes = std::min(grown_heap_bytes(heap_bytes), largest_heap_bytes(context));
  const bool can_grow = grown_bytes >= heap_bytes * min_growth;
  const double tasks = tasks_per_executor(context);
  if (can_grow && (heap_bytes < fitted_heap_bytes || tasks < 2))
    return fmt::format("set {} if the nodes have room",
                       context.changed(conf::executor_heap, grown_bytes));
  if (tasks < 2) return "run on nodes with more memory, since these hold no larger executor";
  // More executors with a GPU each would take more GPUs, which is for the user to decide.
  const bool has_gpu = context.positive("spark.executor.resource.gpu.amount", 0) > 0;
  // Spark does not start with fewer cores than spark.task.cpus.
  return fmt::format("set {}, so that fewer tasks share a heap",
                     context.suggesting_if(!has_gpu).changed(
                         conf::executor_cores.with_default(cores_per_executor(context)),
                         std::floor(tasks / 2) * context.positive(conf::task_cores.name, 1)));
}

std::string more_memory_outside_heap(const AdviceContext& context) {
  if (context.has_fixed_executor_sizes()) return more_heap_per_task(context);
  const Setting& heap = heap_of_tasks(context);
  if (!runs_in_containers(context)) {
    const double smaller_bytes = whole_mebibytes(context.value(heap) * 3 / 4);
    const std::string clause = "leave more of the machine's memory free: run less on it";
    return smaller_bytes < gibibyte
               ? clause
               : clause + ", or set " + context.as_alternative().changed(heap, smaller_bytes);
  }
  const Setting overhead = overhead_for(context, context.value(heap));
  return fmt::format(
      "set {} if the nodes have room",
      context.changed(overhead, std::ceil(2 * context.value(overhead) / gibibyte) * gibibyte));
}

std::string spill_advice(const AdviceContext& context) {
  if (context.number("tasks") == 1 && context.runs_operator({"Window"}))
    return "A window without PARTITION BY sorts all rows in one task. Give it a PARTITION BY.";
  const Setting& fraction = conf::memory_fraction;
  if (context.value(fraction) < fraction.by_default) {
    return fmt::format("Tasks may use only a small part of the heap. Raise {}, its default.",
                       context.moved(fraction, fraction.by_default));
  }
  // Smaller tasks cost nothing, so the heap grows only if no setting makes them smaller.
  const std::string smaller = smaller_tasks(context, shrinkage_to_stop_spilling(context));
  return fmt::format("{} Or {}.", as_sentence(smaller),
                     more_heap_per_task(context.suggesting_if(!context.has_suggested() &&
                                                              is_growth_free(context))));
}

// A collection takes as long as there are live objects to copy. More heap makes collections rarer
// when the heap is nearly full, but it does not help tasks that keep all that they build.
std::string gc_advice(const AdviceContext& context) {
  if (context.runs_operator({"ObjectHashAggregate"})) {
    return "An aggregate such as collect_set() or percentile() keeps every value as an object, so "
           "more heap seldom helps. Collect fewer values, or if an estimate will do, use "
           "approx_count_distinct() or percentile_approx().";
  }
  // The log does not show how full the heap was after a collection, so only a small one grows.
  const bool is_cramped =
      context.value(heap_of_tasks(context)) <= gibibyte * tasks_per_executor(context);
  const bool caches_objects = context.attribute("source") == "cache" && !context.is_sql();
  return fmt::format(
      "{} More memory helps only if the heap is nearly full: then {}.",
      caches_objects ? "Cache less, or in serialised form (MEMORY_AND_DISK_SER)."
                     : "Keep fewer objects alive in each task, and cache less.",
      more_heap_per_task(context.suggesting_if(is_cramped && is_growth_free(context))));
}

std::string overprovisioned_advice(const AdviceContext& context) {
  if (context.finding.cause != "memory") return "";
  // The peak was only sampled, so cut by steps, and leave each task room to sort and to join.
  constexpr double max_cut_ratio = 4, min_bytes_per_task = 512 * mebibyte;
  const double needed_bytes = std::max({context.number("suggested_bytes"),
                                        context.number("requested_bytes") / max_cut_ratio,
                                        tasks_per_executor(context) * min_bytes_per_task});
  if (context.has_fixed_executor_sizes()) {
    return fmt::format(
        "Memory comes with the node type. Choose a worker type with less of it for the same "
        "cores; a heap of {} is enough.",
        size_text(std::ceil(needed_bytes / gibibyte) * gibibyte));
  }
  const Setting& heap = heap_of_tasks(context);
  const double bytes = std::ceil(needed_bytes / min_heap_bytes) * min_heap_bytes;
  if (bytes >= context.value(heap)) {
    return fmt::format("Leave {} as it is, since Spark cannot safely run with much less.",
                       context.with_value(heap.name, "1g"));
  }
  // The JVM does not start if its initial heap is larger than its maximum.
  const std::string_view options =
      context.is_local() ? "spark.driver.extraJavaOptions" : "spark.executor.extraJavaOptions";
  const bool has_initial_heap = contains(context.setting(options), "-Xms");
  const AdviceContext cut = context.suggesting_if(!has_initial_heap);
  std::string advice = as_sentence("set " + cut.changed(heap, bytes));
  const Setting overhead = overhead_for(context, context.value(heap));
  if (runs_in_containers(context) && !context.is_set(overhead) &&
      !context.is_set(conf::yarn_overhead) && overhead.by_default > min_overhead_bytes) {
    advice += fmt::format(
        " Set {}={} too, or the overhead shrinks with the heap.", overhead.name,
        cut.suggest(
            overhead.with_default(0), overhead.by_default,
            "This keeps the overhead as it was, since its default would shrink with the heap."));
  }
  if (has_initial_heap) advice += fmt::format(" Remove -Xms from {}.", options);
  return advice;
}

}  // namespace spark
