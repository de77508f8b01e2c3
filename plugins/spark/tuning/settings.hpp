// The Spark settings that advice and `analyzer tune` may change. A value is a number in bytes or
// nanoseconds, and a flag is 0 or 1. Nothing but these names and such numbers reaches a tuned file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spark {

constexpr double mebibyte = 1024 * 1024;
constexpr double gibibyte = 1024 * mebibyte;
constexpr double second_ns = 1e9;

enum class ValueType { flag, count, fraction, size, time };
// Where suggestions differ, the one that leans furthest to the safer side wins.
enum class Safer { higher, lower };

struct Setting {
  std::string_view name;
  ValueType type;
  double by_default = 0;  // 0 if it is not set by default, or if that depends on the version
  Safer safer = Safer::higher;
  double bare_unit = 1;  // what a number without a suffix counts

  constexpr Setting with_default(double value) const {
    return {name, type, value, safer, bare_unit};
  }

  // These two convert from and to Spark's own spelling, such as "1536m" or "true".
  std::optional<double> read(std::string_view text) const;
  std::string spelled(double value) const;
  // These two convert from and to a value of the report `tuning`.
  std::optional<double> read_plain(std::string_view text) const;
  std::string plain(double value) const;
};

// Returns null for any other name.
const Setting* setting_named(std::string_view name);

// Rounds up to whole mebibytes.
double whole_mebibytes(double bytes);
// Rounds up to whole mebibytes, and returns text such as "1536m" or "2g".
std::string size_text(double bytes);

namespace conf {

using enum ValueType;

constexpr Setting shuffle_partitions{"spark.sql.shuffle.partitions", count, 200};
constexpr Setting default_parallelism{"spark.default.parallelism", count};
constexpr Setting split_size{"spark.sql.files.maxPartitionBytes", size, 128 * mebibyte,
                             Safer::lower};
constexpr Setting listing_tasks{"spark.sql.sources.parallelPartitionDiscovery.parallelism", count,
                                10000};
constexpr Setting broadcast_threshold{"spark.sql.autoBroadcastJoinThreshold", size, 10 * mebibyte};
constexpr Setting broadcast_timeout{"spark.sql.broadcastTimeout", time, 300 * second_ns,
                                    Safer::higher, second_ns};

constexpr Setting adaptive{"spark.sql.adaptive.enabled", flag};
constexpr Setting advisory_size{"spark.sql.adaptive.advisoryPartitionSizeInBytes", size,
                                64 * mebibyte, Safer::lower};
constexpr Setting merging{"spark.sql.adaptive.coalescePartitions.enabled", flag};
constexpr Setting initial_partitions{"spark.sql.adaptive.coalescePartitions.initialPartitionNum",
                                     count, 200};
constexpr Setting least_partitions{"spark.sql.adaptive.coalescePartitions.minPartitionNum", count};
constexpr Setting least_size{"spark.sql.adaptive.coalescePartitions.minPartitionSize", size,
                             mebibyte, Safer::lower};
constexpr Setting parallelism_first{"spark.sql.adaptive.coalescePartitions.parallelismFirst", flag};
constexpr Setting skew_splitting{"spark.sql.adaptive.skewJoin.enabled", flag};
constexpr Setting skew_threshold{"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
                                 size, 256 * mebibyte, Safer::lower};
constexpr Setting skew_factor{"spark.sql.adaptive.skewJoin.skewedPartitionFactor", count, 5,
                              Safer::lower};
constexpr Setting forced_splitting{"spark.sql.adaptive.forceOptimizeSkewedJoin", flag};

constexpr Setting driver_heap{"spark.driver.memory", size, gibibyte, Safer::higher, mebibyte};
constexpr Setting executor_heap{"spark.executor.memory", size, gibibyte, Safer::higher, mebibyte};
constexpr Setting overhead{"spark.executor.memoryOverhead", size, 0, Safer::higher, mebibyte};
constexpr Setting yarn_overhead{"spark.yarn.executor.memoryOverhead", size, 0, Safer::higher,
                                mebibyte};
constexpr Setting python_memory{"spark.executor.pyspark.memory", size, 0, Safer::higher, mebibyte};
constexpr Setting memory_fraction{"spark.memory.fraction", fraction, 0.6};

constexpr Setting executor_cores{"spark.executor.cores", count, 0, Safer::lower};
constexpr Setting task_cores{"spark.task.cpus", count, 1};
constexpr Setting executors{"spark.executor.instances", count};
constexpr Setting total_cores{"spark.cores.max", count};
constexpr Setting dynamic_allocation{"spark.dynamicAllocation.enabled", flag};
constexpr Setting shuffle_tracking{"spark.dynamicAllocation.shuffleTracking.enabled", flag};
constexpr Setting min_executors{"spark.dynamicAllocation.minExecutors", count};
constexpr Setting initial_executors{"spark.dynamicAllocation.initialExecutors", count};
constexpr Setting max_executors{"spark.dynamicAllocation.maxExecutors", count};
constexpr Setting idle_timeout{"spark.dynamicAllocation.executorIdleTimeout", time, 60 * second_ns,
                               Safer::higher, second_ns};

constexpr Setting speculation{"spark.speculation", flag};
constexpr Setting locality_wait{"spark.locality.wait", time, 3 * second_ns, Safer::higher,
                                second_ns / 1000};
constexpr Setting decommission{"spark.decommission.enabled", flag};
constexpr Setting move_blocks{"spark.storage.decommission.enabled", flag};
constexpr Setting move_shuffle_blocks{"spark.storage.decommission.shuffleBlocks.enabled", flag};

}  // namespace conf
}  // namespace spark
