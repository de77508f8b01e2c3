// Words the fix for each cause of failure.
#include "spark/advice/failure_advice.hpp"

#include <fmt/format.h>

#include "spark/advice/executor_advice.hpp"
#include "spark/advice/failure_causes.hpp"
#include "spark/advice/memory_advice.hpp"
#include "spark/advice/partition_advice.hpp"
#include "spark/advice/wording.hpp"
#include "spark/text.hpp"
#include "spark/tuning/sizing.hpp"

namespace spark {
namespace {

// A failed task does not say how much it lacked, so shrink it by enough to settle most cases.
constexpr double shrinkage_after_failure = 4;

std::string gpu_memory_advice(const AdviceContext& context) {
  // The settings below belong to the RAPIDS plugin.
  if (!contains(context.setting("spark.plugins"), "nvidia") &&
      !contains(context.finding.evidence.text("example").value_or(""), "nvidia"))
    return "The GPU ran out of memory. Give it smaller batches, or fewer tasks at a time.";
  constexpr std::string_view concurrent = "spark.rapids.sql.concurrentGpuTasks";
  return fmt::format("The GPU ran out of memory. {} Or {}.",
                     as_sentence(smaller_tasks(context, shrinkage_after_failure)),
                     context.setting(concurrent) == "1"
                         ? "lower " + context.with_value("spark.rapids.sql.batchSizeBytes", "unset")
                         : fmt::format("set {}=1", concurrent));
}

std::string python_memory_advice(const AdviceContext& context) {
  const double limit_bytes = context.value(conf::python_memory);
  return fmt::format(
      "A Python worker probably ran out of memory, which is outside the heap. Hold less data in "
      "Python at once, or {}.",
      limit_bytes > 0 ? "set " + context.changed(conf::python_memory, 2 * limit_bytes) +
                            " if the nodes have room"
                      : more_memory_outside_heap(context));
}

std::string java_option_advice(const AdviceContext& context, std::string_view what,
                               std::string_view option) {
  return fmt::format(
      "The JVM ran out of {}, which is outside the heap. Raise -XX:{} in spark.{}.extraJavaOptions"
      ", and leave that much room beside the heap.",
      what, option, context.is_local() ? "driver" : "executor");
}

std::string disk_advice(const AdviceContext& context) {
  const auto more_disk = [&]() -> std::string {
    switch (context.platform()) {
      case Platform::databricks:
        return "choose a worker type with more local storage";
      case Platform::kubernetes:
        return "mount a larger volume named spark-local-dir-1";
      // YARN ignores spark.local.dir.
      case Platform::yarn:
        return "give the nodes more disk for yarn.nodemanager.local-dirs";
      default:
        return "point spark.local.dir or SPARK_LOCAL_DIRS at a larger disk";
    }
  };
  return fmt::format(
      "A disk filled up, most often with shuffle and spill files. Shuffle less, or {}.",
      more_disk());
}

// A larger heap is the surer fix. The tasks shrink too if it cannot grow, or if they are too large.
std::string heap_advice(const AdviceContext& context) {
  const std::string more_heap = as_sentence(more_heap_per_task(context));
  const Setting& partitions = partitions_setting(context);
  if (const double needed = partitions_needed(context);
      context.is_sql() && context.reads_shuffle() && !context.is_streaming() &&
      needed > context.value(partitions)) {
    return fmt::format("The heap ran out. {} Also set {}.", more_heap,
                       context.changed(partitions, needed));
  }
  return fmt::format(
      "The heap ran out. {} Or {}.", more_heap,
      smaller_tasks(context.suggesting_if(!context.has_suggested()), shrinkage_after_failure));
}

// Returns an empty string for any other cause.
std::string memory_failure_advice(const AdviceContext& context, FailureCause cause) {
  switch (cause) {
    case FailureCause::gpu_memory:
      return gpu_memory_advice(context);
    case FailureCause::python_memory:
      return python_memory_advice(context);
    case FailureCause::direct_memory:
      return java_option_advice(context, "direct memory", "MaxDirectMemorySize");
    case FailureCause::metaspace:
      return java_option_advice(context, "room for classes", "MaxMetaspaceSize");
    case FailureCause::thread_limit:
      return "The limit on threads was reached, and more heap will not help. Close the clients "
             "and thread pools that tasks open, or raise the limit (ulimit -u, or the container's "
             "pids limit).";
    case FailureCause::array_limit:
      return "One value grew past the JVM's limit of 2 GiB, and more heap will not help. Look for "
             "collect_list() on a hot key, or a huge record.";
    case FailureCause::result_size:
      return fmt::format(
          "Too much data was sent to the driver. Write it to storage in place of collect() or "
          "toPandas(), or raise {} if the driver's heap has room.",
          context.with_value("spark.driver.maxResultSize", "1g"));
    case FailureCause::broadcast_size:
      return fmt::format(
          "A table was too large to broadcast. Remove its broadcast() hint, or if it has none, "
          "set {} for this query.",
          context.assigned(conf::broadcast_threshold, -1));
    case FailureCause::driver_heap:
      return fmt::format("The driver's heap ran out. Collect or broadcast less, or {}.",
                         more_driver_heap(context));
    case FailureCause::executor_heap:
      return heap_advice(context);
    case FailureCause::killed_for_memory:
      return "Executors were killed, most often for the memory that they use outside the heap. " +
             as_sentence(more_memory_outside_heap(context));
    default:
      return "";
  }
}

// Returns an empty string if the cause is unknown.
std::string advice_for_cause(const AdviceContext& context, FailureCause cause) {
  switch (cause) {
    case FailureCause::disk_full:
      return disk_advice(context);
    case FailureCause::broadcast_timeout:
      return fmt::format(
          "A broadcast took too long to compute. Persist that side before the join, or raise {}.",
          context.moved(conf::broadcast_timeout,
                        4 * std::max(context.value(conf::broadcast_timeout),
                                     conf::broadcast_timeout.by_default)));
    case FailureCause::node_reclaimed:
      return sentences(
          "The cluster took the executors back. Run on capacity that is not reclaimed.",
          move_data_off_reclaimed_nodes(context));
    case FailureCause::missed_heartbeats:
      return fmt::format(
          "Executors stopped answering, most often in a long garbage collection. If their logs "
          "show one, {}.",
          more_heap_per_task(context.as_alternative()));
    case FailureCause::executor_lost:
      return sentences("Executors were lost with their shuffle files; --report=executors says why.",
                       keep_shuffle_files_of_lost_executors(context));
    case FailureCause::other_system:
      return "A call to another system failed. Check that system, and retry the call inside the "
             "task, so that the task's work is not lost.";
    default:
      return memory_failure_advice(context, cause);
  }
}

FailureCause cause_in(const AdviceContext& context, std::string_view fact) {
  return failure_cause_of(context.finding.evidence.text(fact).value_or(""));
}

}  // namespace

std::string failures_advice(const AdviceContext& context) {
  // What ended the job matters most, unless it is only the loss of an executor, which the tasks'
  // own error may explain.
  FailureCause cause = cause_in(context, "fatal_cause");
  const FailureCause of_tasks = cause_in(context, "example");
  if (cause == FailureCause::unknown ||
      (cause == FailureCause::executor_lost && of_tasks != FailureCause::unknown))
    cause = of_tasks;
  if (cause != FailureCause::unknown) return advice_for_cause(context, cause);
  if (contains(context.finding.evidence.text("fatal_cause").value_or(""),
               "SparkContext was shut down")) {
    return "Spark was stopped while a job ran, which also fails its tasks. Look in the driver's "
           "log for what stopped it, such as an exception in the program or a kill.";
  }
  if (!context.finding.evidence.text("example")) return "";
  return "Correct the code or the data that raises this error. --report=failed_tasks has each "
         "stack trace.";
}

std::string underprovisioned_advice(const AdviceContext& context) {
  const std::string_view lacking = context.finding.cause;
  if (lacking == "disk") return disk_advice(context);
  if (lacking == "cores") {
    // Spark does not start if a task needs more cores than an executor has.
    return fmt::format(
        "Limit the threads that each task starts, or raise {} to at most an executor's cores.",
        context.with_value("spark.task.cpus", "1"));
  }
  const FailureCause cause = cause_in(context, "example");
  if (cause != FailureCause::unknown) return advice_for_cause(context, cause);
  const std::string smaller =
      smaller_tasks(context.suggesting_if(lacking == "memory"), shrinkage_after_failure);
  if (lacking == "time") return "Raise the time limit that the error names, or " + smaller + ".";
  return lacking == "memory" ? "Give each task less data: " + smaller + "." : "";
}

}  // namespace spark
