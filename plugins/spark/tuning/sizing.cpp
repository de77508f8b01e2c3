#include "spark/tuning/sizing.hpp"

#include <cmath>
#include <limits>

#include "spark/text.hpp"

namespace spark {
namespace {

// Spark keeps this much of the heap for itself.
constexpr double reserved_heap_bytes = 300 * mebibyte;

double overhead_factor(const Configuration& config) {
  double factor = 0.1;
  // Later names take precedence. The second is Amazon EMR's own.
  for (const std::string_view name :
       {"spark.kubernetes.memoryOverheadFactor", "spark.yarn.executor.memoryOverheadFactor",
        "spark.executor.memoryOverheadFactor"})
    factor = config.positive(name, factor);
  return factor;
}

// Returns what an executor asks for beside its heap and its overhead.
double other_memory_bytes(const Configuration& config) {
  constexpr Setting off_heap{"spark.memory.offHeap.size", ValueType::size};
  return config.value(conf::python_memory) +
         (config.is_on("spark.memory.offHeap.enabled", false) ? config.value(off_heap) : 0);
}

}  // namespace

const Setting& heap_of_tasks(const Configuration& config) {
  return config.is_local() ? conf::driver_heap : conf::executor_heap;
}

double cores_per_executor(const Configuration& config) {
  const double recorded = std::max(1.0, config.run_figure("executor_cores"));
  return config.is_local() ? recorded : config.positive(conf::executor_cores.name, recorded);
}

double tasks_per_executor(const Configuration& config) {
  return std::max(
      1.0, std::floor(cores_per_executor(config) / config.positive(conf::task_cores.name, 1)));
}

double slots_of_run(const Configuration& config) {
  return std::max(1.0, config.run_figure("executors")) * tasks_per_executor(config);
}

double room_of_task_bytes(const Configuration& config) {
  const double heap_bytes = std::max(min_heap_bytes, config.value(heap_of_tasks(config)));
  return (heap_bytes - reserved_heap_bytes) / tasks_per_executor(config) *
         config.positive(conf::memory_fraction.name, conf::memory_fraction.by_default);
}

bool runs_in_containers(const Configuration& config) {
  return !config.is_local() && !config.is_standalone() && config.platform() != Platform::databricks;
}

Setting overhead_for(const Configuration& config, double heap_bytes) {
  const Setting older = conf::yarn_overhead.with_default(
      whole_mebibytes(std::max(min_overhead_bytes, overhead_factor(config) * heap_bytes)));
  return config.version() < Version(2, 3) ? older
                                          : conf::overhead.with_default(config.value(older));
}

double largest_heap_bytes(const Configuration& config, double overhead_bytes) {
  constexpr double unknown = std::numeric_limits<double>::infinity();
  const double limit_bytes = config.run_figure("max_executor_bytes");
  if (limit_bytes <= 0) return unknown;
  if (!runs_in_containers(config)) return limit_bytes;
  const double room_bytes = limit_bytes - other_memory_bytes(config);
  const double heap_bytes = config.value(conf::executor_heap);
  // The driver may know only YARN's default limit. If the run exceeded it, it is not the real one.
  if (heap_bytes + config.value(overhead_for(config, heap_bytes)) > room_bytes) return unknown;
  if (overhead_bytes == 0)
    overhead_bytes = config.value(overhead_for(config, room_bytes / (1 + overhead_factor(config))));
  return std::floor((room_bytes - overhead_bytes) / mebibyte) * mebibyte;
}

const Setting& partitions_setting(const Configuration& config) {
  return config.merges_partitions() && config.is_set(conf::initial_partitions)
             ? conf::initial_partitions
             : conf::shuffle_partitions;
}

double partitions_needed(const Configuration& config) {
  constexpr double max_partition_bytes = 128 * mebibyte;
  // Tasks of this length cost little to start, and still even out among the slots.
  constexpr double good_task_ms = 2000;
  const double bytes = config.run_figure("largest_shuffle_bytes");
  if (bytes <= 0) return 0;
  const double slots = slots_of_run(config);
  const double count = std::max({2 * slots, bytes / max_partition_bytes,
                                 bytes * max_expansion_in_memory / room_of_task_bytes(config),
                                 config.run_figure("longest_shuffle_ms") / good_task_ms});
  // A whole number of waves leaves no slot empty in the last.
  return std::ceil(count / slots) * slots;
}

double split_size_for(const Configuration& config, double tasks) {
  // Spark gives each core a piece by itself, but makes none smaller than this.
  constexpr double least_own_split_bytes = 4 * mebibyte;
  const double bytes = config.value(conf::split_size) * tasks, slots = slots_of_run(config);
  return bytes >= least_own_split_bytes * slots ? conf::split_size.by_default
                                                : piece_size(bytes, slots);
}

bool is_split_size_too_small(const Configuration& config, double bytes) {
  constexpr double harmless_bytes = 32 * mebibyte, max_waves = 32;
  return bytes < harmless_bytes &&
         config.run_figure("largest_scan_bytes") / bytes > max_waves * slots_of_run(config);
}

double piece_size(double bytes, double slots) {
  const double piece_bytes = bytes / (2 * std::max(slots, 1.0));
  const double unit = piece_bytes >= mebibyte ? mebibyte : 1024;
  return std::max(1.0, std::floor(piece_bytes / unit) * unit);
}

}  // namespace spark
