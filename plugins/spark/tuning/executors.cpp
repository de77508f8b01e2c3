#include "spark/tuning/executors.hpp"

#include <cmath>

#include <fmt/format.h>

#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// YARN and Kubernetes start two executors unless they are told otherwise.
constexpr Setting static_executors = conf::executors.with_default(2);

const Setting& executor_limit(const Configuration& config) {
  return config.allocates_dynamically() ? conf::max_executors : static_executors;
}

// The replay has the tasks as they ran, so it says nothing once other settings change them.
bool knee_still_holds(const Configuration& config, bool grows, const Changes& changes) {
  if (changes.has(conf::dynamic_allocation) || changes.has(conf::executor_cores)) return false;
  if (grows) {
    return !changes.has_cut(partitions_setting(config)) && !changes.has_cut(conf::split_size) &&
           !changes.has_cut(conf::default_parallelism) && !changes.has(conf::merging);
  }
  const bool changes_tasks = std::ranges::any_of(changes.all(), [](const Suggestion& each) {
    return each.setting.starts_with("spark.sql.") || each.setting == conf::default_parallelism.name;
  });
  // A cache needs the executors' memory.
  return !changes_tasks && !config.run_has("caches") && !config.is_streaming() &&
         !config.has_barrier_stage() && !config.run_has("interactive");
}

// Spark's own operators use one core for each task. Other code may use more without a trace.
bool frees_task_cores(const Configuration& config, const Suggestion& knee, Changes& changes) {
  const double cores = config.value(conf::task_cores);
  const bool is_short_of_memory = config.run_has("spilled") || changes.has(heap_of_tasks(config));
  if (cores <= 1 || config.run_has("runs_own_code") || is_short_of_memory) return false;
  changes.set(
      conf::task_cores, 1,
      fmt::format("Each task reserves {:.0f} cores, but runs only SQL, which uses one. With "
                  "1, more tasks run at once on the same executors. {}",
                  cores, knee.reason.substr(0, knee.reason.find(". ") + 1)));
  return true;
}

// A standalone master ignores spark.executor.instances, and hands out cores.
void set_total_cores(const Configuration& config, double slots, const Suggestion& knee,
                     Changes& changes) {
  const double step = config.positive(conf::executor_cores.name, config.value(conf::task_cores));
  const double held = slots_of_run(config) * config.value(conf::task_cores);
  double cores = std::ceil(slots * config.value(conf::task_cores) / step) * step;
  std::string reason = knee.reason;
  if (config.run_has("cluster_cores") && cores > config.run_figure("cluster_cores")) {
    cores = config.run_figure("cluster_cores");
    reason += fmt::format(" The cluster has only {:.0f} cores, however.", cores);
  }
  // If the job held fewer cores than it was allowed, the cluster had no more to give.
  const bool was_limited =
      config.is_set(conf::total_cores) && held + step > config.value(conf::total_cores);
  if (cores < held || (cores > held && was_limited)) changes.set(conf::total_cores, cores, reason);
}

void keep_capacity(const Configuration& config, Changes& changes) {
  const Setting& limit = executor_limit(config);
  if (!changes.has(conf::executor_cores) || config.is_standalone() || config.value(limit) <= 0 ||
      changes.has(limit))
    return;
  const double growth = cores_per_executor(config) / changes.new_value(conf::executor_cores);
  changes.set(
      limit, std::ceil(config.value(limit) * growth),
      "Each executor gets fewer cores, so it takes more executors to keep the job's cores.");
}

// Kubernetes would still reserve the old number of cores for each of the smaller executors.
void check_pod_request(const Configuration& config, Changes& changes) {
  constexpr std::string_view request = "spark.kubernetes.executor.request.cores";
  if (changes.has(conf::executor_cores) && !config.setting(request).empty())
    changes.remark(request, "Lower it in proportion to spark.executor.cores.");
}

// The overhead is pinned to its old value only so that it does not shrink with the heap.
void drop_needless_overhead(const Configuration& config, Changes& changes) {
  const Setting overhead = overhead_for(config, config.value(conf::executor_heap));
  if (changes.has(overhead) && !changes.has_cut(conf::executor_heap) &&
      changes.new_value(overhead) <= config.value(overhead))
    changes.drop(overhead);
}

// Spark refuses to start if the initial number of executors exceeds the greatest.
void keep_limits_in_order(const Configuration& config, Changes& changes) {
  if (!changes.has(conf::dynamic_allocation) && !config.allocates_dynamically()) return;
  const double most = changes.new_value(conf::max_executors);
  const double initial =
      std::max({changes.new_value(conf::executors), changes.new_value(conf::min_executors),
                changes.new_value(conf::initial_executors)});
  if (most > 0 && initial > most)
    changes.set(conf::max_executors, initial,
                "It may not be below the initial number of executors.");
}

void fit_into_container(const Configuration& config, Changes& changes) {
  const double old_bytes = config.value(conf::executor_heap);
  const Setting overhead = overhead_for(config, old_bytes);
  const Setting& grown = changes.has(conf::python_memory) ? conf::python_memory : overhead;
  if (!changes.has(grown)) return;
  const double more_python_bytes =
      changes.new_value(conf::python_memory) - config.value(conf::python_memory);
  const double largest_bytes =
      largest_heap_bytes(config, changes.new_value(overhead) + more_python_bytes);
  if (changes.new_value(conf::executor_heap) <= largest_bytes) return;
  const std::string limit = fmt::format("YARN starts no container of more than {}",
                                        size_text(config.run_figure("max_executor_bytes")));
  if (largest_bytes >= std::max(min_heap_bytes, old_bytes / 2)) {
    return changes.set(conf::executor_heap, largest_bytes,
                       limit + ", so the heap leaves room for the memory beside it.");
  }
  changes.remark(grown.name,
                 changes.reason_of(grown) + " " + limit + ", so it needs larger nodes.");
}

}  // namespace

void follow_knee(const Configuration& config, const Suggestion& knee, Changes& changes) {
  const double slots = conf::executors.read_plain(knee.suggested).value_or(0);
  const bool grows = slots > conf::executors.read_plain(knee.current);
  if (!knee_still_holds(config, grows, changes)) return;
  if ((grows && frees_task_cores(config, knee, changes)) || config.is_local()) return;
  if (config.platform() == Platform::databricks) {
    return changes.remark(
        "spark.databricks.clusterUsageTags.clusterWorkers",
        fmt::format("Give the cluster {} workers. {}", grows ? "more" : "fewer", knee.reason));
  }
  // Where GPUs set the slots, an executor's cores do not say how many slots it has.
  const double held = config.run_figure("executors");
  const double slots_each =
      conf::executors.read_plain(knee.current).value_or(1) / std::max(held, 1.0);
  const double executors = std::ceil(slots / slots_each);
  if (config.is_standalone() && !config.allocates_dynamically())
    return set_total_cores(config, slots / slots_each * tasks_per_executor(config), knee, changes);
  // Dynamic allocation gives idle executors back by itself, down to its minimum.
  if (!grows && config.allocates_dynamically()) {
    if (executors < changes.new_value(conf::min_executors))
      changes.set(conf::min_executors, executors, knee.reason);
    return;
  }
  const Setting& limit = executor_limit(config);
  const bool was_limited = config.value(limit) > 0 && held >= config.value(limit);
  if (grows ? was_limited && executors > config.value(limit) : executors < held)
    changes.set(limit, executors, knee.reason);
}

void fit_executors(const Configuration& config, Changes& changes) {
  keep_capacity(config, changes);
  check_pod_request(config, changes);
  keep_limits_in_order(config, changes);
  drop_needless_overhead(config, changes);
  fit_into_container(config, changes);
}

}  // namespace spark
