// The advice that the spark plugin gives for a finding, on each version and platform. The findings
// are synthetic, and are passed straight to the plugin.
#include <map>

#include "plugin/call.hpp"
#include "plugin/library.hpp"
#include "support/scratch.hpp"

namespace spark_advice_wording_test {
namespace {

using Texts = std::map<std::string, std::string>;
using Evidence = std::vector<analyzer::Fact>;

constexpr double mib = 1024 * 1024;

struct Circumstances {
  std::string version = "3.5.1";
  std::string master = "yarn";
  Texts settings{};
  Texts run{};    // the run's attributes
  Texts stage{};  // the stage's attributes
};

const Texts on_databricks{{"platform", "databricks"}};

// Returns the attributes of a query's stage that reads a shuffle.
Texts after_shuffle(Texts more = {}) {
  more.insert({{"api", "sql"}, {"reads", "shuffle"}});
  return more;
}

class SparkAdviser {
 public:
  std::string advice(const std::string& kind, Evidence evidence, const Circumstances& given) {
    analyzer::Run run;
    run.info.settings.insert(given.settings.begin(), given.settings.end());
    run.info.settings["spark.master"] = given.master;
    run.info.attributes.insert(given.run.begin(), given.run.end());
    run.info.attributes["spark_version"] = given.version;
    analyzer::Group& stage = run.groups[run.names.intern("stage")];
    for (const auto& [name, value] : given.stage)
      stage.attributes.emplace_back(run.names.intern(name), run.names.intern(value));
    analyzer::Finding finding{.kind = kind, .group = "stage", .evidence = std::move(evidence)};
    analyzer::ask_for_advice(library_, call_, run, finding);
    return finding.advice;
  }

  std::string on_gap(const Circumstances& given, double gap_ns = 90e9) {
    return advice("idle", {{"cause", "gaps"}, {"longest_ns", gap_ns}}, given);
  }
  std::string on_error(const std::string& message, const Circumstances& given = {}) {
    return advice("failures", {{"example", message}}, given);
  }
  std::string on_hot_partition(double bytes, const Circumstances& given) {
    return advice("skew", {{"cause", "larger_data"}, {"longest_bytes_read", bytes}}, given);
  }
  std::string on_tiny_tasks(const Circumstances& given, double tasks = 200) {
    return advice("tiny_tasks", {{"tasks", tasks}, {"suggested_tasks", 16.0}}, given);
  }
  std::string on_spare_memory(double suggested_bytes, const Circumstances& given) {
    return advice("overprovisioned", {{"cause", "memory"}, {"suggested_bytes", suggested_bytes}},
                  given);
  }

 private:
  analyzer::Activity activity_;
  analyzer::Library library_{BUILD_DIR "/lib/analyzer/plugins/spark.so", activity_};
  analyzer::OptionValues options_;
  analyzer::InputTree tree_;
  analyzer_call call_{library_.info(), options_, tree_, activity_};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark, SparkAdviser)

BOOST_AUTO_TEST_CASE(a_quoted_jvm_option_is_no_sign_that_the_heap_ran_out) {
  BOOST_TEST(has(on_error("Container exited with exit code 137: java -XX:OnOutOfMemoryError=kill"),
                 "memoryOverhead"));
}

BOOST_AUTO_TEST_CASE(a_managed_service_gets_no_sizes_that_it_may_refuse) {
  const Circumstances serverless{
      .master = "custom:emr-serverless",
      .settings = {{"spark.executor.cores", "4"}, {"spark.executor.memory", "26g"}}};
  BOOST_TEST(has(on_error("OutOfMemoryError: Java heap space", serverless), "worker type"));
  BOOST_TEST(lacks(on_error("ExecutorLostFailure", serverless), "shuffle service"));
}

BOOST_AUTO_TEST_CASE(a_smaller_heap_leaves_room_for_each_task) {
  BOOST_TEST(has(on_spare_memory(1024 * mib, {.settings = {{"spark.executor.cores", "16"},
                                                           {"spark.executor.memory", "16g"}}}),
                 "spark.executor.memory=8g"));
}

BOOST_AUTO_TEST_CASE(errors_that_follow_a_shutdown_are_not_blamed) {
  const Evidence evidence{
      {"example", "java.io.IOException: Filesystem closed"},
      {"fatal_cause", "job 3: Job cancelled because SparkContext was shut down"}};
  BOOST_TEST(has(advice("failures", evidence, {}), "driver's log"));
}

BOOST_AUTO_TEST_CASE(a_stream_keeps_its_executors) {
  BOOST_TEST(lacks(on_gap({.run = {{"streaming", "true"}}}), "dynamicAllocation"));
}

BOOST_AUTO_TEST_CASE(dynamic_allocation_comes_with_what_it_needs_to_start) {
  const std::string k8s = "k8s://https://cluster";
  BOOST_TEST(has(on_gap({}), "set spark.dynamicAllocation.enabled=true."));
  BOOST_TEST(has(on_gap({.version = "3.3.2", .master = k8s}), "shuffleTracking.enabled=true"));
  BOOST_TEST(has(on_gap({.version = "11.3.x-scala2.12"}), "shuffleTracking.enabled=true"));
  BOOST_TEST(
      has(on_gap({.settings = {{"spark.dynamicAllocation.shuffleTracking.enabled", "false"}}}),
          "shuffleTracking.enabled=true"));
  BOOST_TEST(has(on_gap({.version = "2.4.8"}), "install the shuffle service"));
  BOOST_TEST(
      lacks(on_gap({.version = "2.4.8", .settings = {{"spark.shuffle.service.enabled", "true"}}}),
            "shuffle"));
  BOOST_TEST(has(on_gap({.settings = {{"spark.executor.instances", "20"},
                                      {"spark.dynamicAllocation.maxExecutors", "10"}}}),
                 "maxExecutors=20"));
}

BOOST_AUTO_TEST_CASE(dynamic_allocation_is_not_advised_where_it_cannot_work) {
  BOOST_TEST(lacks(on_gap({.version = "2.4.8", .master = "k8s://c"}), "dynamicAllocation"));
  BOOST_TEST(lacks(on_gap({.run = {{"barrier", "true"}}}), "dynamicAllocation"));
  BOOST_TEST(lacks(on_gap({.master = "local[2]"}), "dynamicAllocation"));
  BOOST_TEST(lacks(on_gap({}, 20e9), "dynamicAllocation"));
  const std::string databricks =
      on_gap({.settings = {{"spark.databricks.clusterUsageTags.clusterScalingType", "fixed_size"}},
              .run = on_databricks});
  BOOST_TEST(lacks(databricks, "dynamicAllocation"));
  BOOST_TEST(has(databricks, "autoscaling"));
}

BOOST_AUTO_TEST_CASE(an_executor_keeps_enough_cores_for_one_task) {
  const auto on_gc = [&](const char* cores, const char* task_cpus) {
    return advice("gc", {},
                  {.settings = {{"spark.executor.memory", "16g"},
                                {"spark.executor.cores", cores},
                                {"spark.task.cpus", task_cpus}}});
  };
  BOOST_TEST(has(on_gc("8", "1"), "spark.executor.cores=4 (now 8)"));
  BOOST_TEST(has(on_gc("9", "3"), "spark.executor.cores=3 (now 9)"));
  BOOST_TEST(has(on_gc("6", "4"), "spark.executor.memory=32g (now 16g) if the nodes have room"));
}

BOOST_AUTO_TEST_CASE(more_heap_is_not_the_fix_for_collected_values) {
  const std::string text = advice("gc", {}, {.stage = {{"operators", "ObjectHashAggregate"}}});
  BOOST_TEST(has(text, "collect_set()"));
  BOOST_TEST(lacks(text, ".memory"));
}

BOOST_AUTO_TEST_CASE(a_skewed_join_gets_every_setting_that_keeps_it_from_being_split) {
  const Texts join = after_shuffle({{"operators", "Sort, SortMergeJoin"}});
  BOOST_TEST(on_hot_partition(40 * mib, {.stage = join}) ==
             "Set spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=5m and "
             "spark.sql.adaptive.advisoryPartitionSizeInBytes=5m, so that Spark splits the hot "
             "partition.");
  BOOST_TEST(lacks(on_hot_partition(4096 * mib, {.stage = join}), "spark.sql"));
  BOOST_TEST(has(on_hot_partition(4096 * mib, {.version = "3.1.2", .stage = join}),
                 "Set spark.sql.adaptive.enabled=true, so"));

  Texts then_grouped = join;
  then_grouped["join_feeds_same_key"] = "true";
  BOOST_TEST(has(on_hot_partition(4096 * mib, {.stage = then_grouped}),
                 "Set spark.sql.adaptive.forceOptimizeSkewedJoin=true, so"));
  BOOST_TEST(
      lacks(on_hot_partition(40 * mib, {.version = "3.2.1", .stage = then_grouped}), "spark.sql"));
}

BOOST_AUTO_TEST_CASE(skew_outside_a_join_gets_no_settings_for_joins) {
  BOOST_TEST(has(on_hot_partition(40 * mib, {.stage = after_shuffle({{"operators", "Window"}})}),
                 "PARTITION BY"));
  BOOST_TEST(lacks(
      on_hot_partition(40 * mib, {.stage = after_shuffle({{"operators", "BroadcastHashJoin"}})}),
      "spark.sql"));
  const Texts files{{"api", "sql"}, {"source", "files"}};
  BOOST_TEST(has(on_hot_partition(120 * mib, {.stage = files}), "maxPartitionBytes=15m"));
  BOOST_TEST(lacks(on_hot_partition(900 * mib, {.stage = files}), "maxPartitionBytes"));
}

BOOST_AUTO_TEST_CASE(a_stream_keeps_the_partitions_of_its_checkpoint) {
  const Texts stateless = after_shuffle({{"streaming", "true"}});
  const Texts stateful = after_shuffle({{"streaming", "true"}, {"stateful", "true"}});
  BOOST_TEST(on_tiny_tasks({.version = "4.1.2", .stage = stateful}) ==
             "Set spark.sql.shuffle.partitions=16 (now 200) and start from a new checkpoint, which "
             "loses the stream's state.");
  BOOST_TEST(has(on_tiny_tasks({.stage = stateless}), "new checkpoint"));
  BOOST_TEST(on_tiny_tasks({.version = "4.1.2", .stage = stateless}) ==
             "Set spark.sql.shuffle.partitions=16 (now 200).");
  BOOST_TEST(lacks(on_hot_partition(40 * mib, {.stage = stateful}), "adaptive"));
}

BOOST_AUTO_TEST_CASE(tiny_tasks_are_fixed_where_they_were_made) {
  const auto from = [&](const char* api, const char* source, const Texts& settings = {}) {
    return on_tiny_tasks({.settings = settings, .stage = {{"api", api}, {"source", source}}});
  };
  BOOST_TEST(from("sql", "range") == "Give range() 16 partitions.");
  BOOST_TEST(from("rdd", "parallelize") == "Give parallelize() 16 slices.");
  BOOST_TEST(has(from("sql", "jdbc"), "numPartitions"));
  BOOST_TEST(has(from("sql", "files"), "compact"));
  BOOST_TEST(from("sql", "files", {{"spark.sql.files.maxPartitionBytes", "64k"}}) ==
             "The files are cut into tiny pieces. Set spark.sql.files.maxPartitionBytes=128m (now "
             "64k).");
  BOOST_TEST(on_tiny_tasks({.stage = after_shuffle()}, 5000) ==
             "Lower the count of repartition() to 16.");
  BOOST_TEST(lacks(on_tiny_tasks({.version = "2.4.8", .stage = after_shuffle()}), "adaptive"));
}

BOOST_AUTO_TEST_CASE(a_spill_gets_partitions_that_adaptive_execution_will_not_merge_again) {
  const auto on_spill = [&](const Texts& settings) {
    return advice("spill", {{"tasks", 2.0}, {"bytes_read", 1000 * mib}},
                  {.master = "local[2]",
                   .settings = settings,
                   .run = {{"executor_cores", "2"}},
                   .stage = after_shuffle()});
  };
  BOOST_TEST(has(
      on_spill({{"spark.sql.shuffle.partitions", "2"}, {"spark.sql.adaptive.enabled", "false"}}),
      "Set spark.sql.shuffle.partitions=38 (now 2). "));
  BOOST_TEST(has(on_spill({{"spark.sql.shuffle.partitions", "2"}}),
                 "=38 (now 2) and spark.sql.adaptive.advisoryPartitionSizeInBytes=27m"));
  BOOST_TEST(has(on_spill({{"spark.sql.adaptive.enabled", "false"}}), "repartition()"));
}

BOOST_AUTO_TEST_CASE(each_kind_of_memory_has_its_own_fix) {
  const auto lacking = [&](const std::string& message, const Circumstances& given = {}) {
    return advice("underprovisioned", {{"cause", "memory"}, {"example", message}}, given);
  };
  BOOST_TEST(has(lacking("java.lang.OutOfMemoryError: Java heap space"), "executor.memory=2g"));
  BOOST_TEST(has(lacking("Command exited with code 52"), "executor.memory=2g"));
  BOOST_TEST(
      has(lacking("job 3: java.lang.OutOfMemoryError: Java heap space"), "driver.memory=2g"));
  BOOST_TEST(has(lacking("OutOfMemoryError: Direct buffer memory"), "MaxDirectMemorySize"));
  BOOST_TEST(has(lacking("PythonException: MemoryError"), "memoryOverhead=1g (now 384m)"));
  BOOST_TEST(has(lacking("MemoryError", {.settings = {{"spark.executor.pyspark.memory", "512"}}}),
                 "spark.executor.pyspark.memory=1g (now 512)"));
  BOOST_TEST(has(lacking("com.nvidia.spark.rapids.jni.GpuRetryOOM"), "concurrentGpuTasks=1"));
  BOOST_TEST(lacks(lacking("RuntimeError: CUDA out of memory"), "rapids"));
  BOOST_TEST(lacks(lacking("CalledProcessError: convert ended with exit code 52"), ".memory"));
}

BOOST_AUTO_TEST_CASE(overhead_is_advised_only_for_containers_and_by_its_name_in_that_version) {
  const std::string killed = "Container killed by YARN for exceeding memory limits";
  BOOST_TEST(
      has(on_error(killed, {.settings = {{"spark.executor.memory", "16g"},
                                         {"spark.yarn.executor.memoryOverheadFactor", "0.1875"}}}),
          "spark.executor.memoryOverhead=6g (now 3g)"));
  BOOST_TEST(has(on_error(killed, {.version = "1.6.3"}), "yarn.executor.memoryOverhead=1024 "));
  const std::string sigkill = "Command exited with code 137";
  BOOST_TEST(lacks(on_error(sigkill, {.master = "spark://h:7077"}), "Overhead"));
  BOOST_TEST(has(on_error(sigkill, {.run = on_databricks}), "worker type"));
}

BOOST_AUTO_TEST_CASE(the_shuffle_service_is_advised_only_where_it_can_be_installed) {
  const std::string lost = "ExecutorLostFailure (executor 1 exited)";
  BOOST_TEST(has(on_error(lost), "install the shuffle service on every node, and only then set"));
  BOOST_TEST(lacks(on_error(lost, {.master = "k8s://c"}), "service"));
  BOOST_TEST(lacks(on_error(lost, {.run = on_databricks}), "service"));
  const std::string reclaimed = lost + " Reason: Executor decommission";
  BOOST_TEST(has(on_error(reclaimed, {.version = "3.3.0", .master = "k8s://c"}), "shuffleBlocks"));
  BOOST_TEST(lacks(on_error(reclaimed, {.version = "3.0.1", .master = "k8s://c"}), "spark."));
}

BOOST_AUTO_TEST_CASE(a_lack_of_disk_time_or_cores_gets_advice) {
  const auto lacking = [&](const char* cause, const char* message, const Circumstances& given) {
    return advice("underprovisioned", {{"cause", cause}, {"example", message}}, given);
  };
  BOOST_TEST(has(lacking("disk", "", {}), "yarn.nodemanager.local-dirs"));
  BOOST_TEST(has(lacking("disk", "", {.master = "k8s://c"}), "spark-local-dir-1"));
  BOOST_TEST(has(lacking("time", "Could not execute broadcast in 300 secs", {}), "Timeout (now"));
  BOOST_TEST(has(lacking("cores", "", {}), "at most an executor's cores"));
}

BOOST_AUTO_TEST_CASE(a_smaller_heap_is_one_that_starts) {
  BOOST_TEST(on_spare_memory(100 * mib, {}) == "Set spark.executor.memory=512m (now 1g).");
  BOOST_TEST(has(on_spare_memory(100 * mib, {.settings = {{"spark.executor.memory", "500m"}}}),
                 "Leave spark.executor.memory"));
  BOOST_TEST(
      on_spare_memory(3000 * mib, {.settings = {{"spark.executor.memory", "20g"},
                                                {"spark.executor.extraJavaOptions", "-Xms20g"}}}) ==
      "Set spark.executor.memory=3g (now 20g). Set spark.executor.memoryOverhead=2g too, or "
      "the overhead shrinks with the heap. Remove -Xms from "
      "spark.executor.extraJavaOptions.");
  BOOST_TEST(lacks(on_spare_memory(3000 * mib, {.run = on_databricks}), "spark.executor"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_advice_wording_test
