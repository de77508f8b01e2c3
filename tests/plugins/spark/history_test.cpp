// The reports `stages` and `executors`, which keep the quirks of Spark's History Server.
#include "plugins/spark/log.hpp"

namespace spark_history_test {

BOOST_FIXTURE_TEST_SUITE(spark, SparkLog)

BOOST_AUTO_TEST_CASE(a_stage_has_the_status_of_its_latest_event) {
  log(job_start(0, {0, 1, 2}) + stage_submitted(1) + stage_completed(1, 0, 2000, 2500) +
      stage_submitted(2) + stage_completed(2, 0, 2000, 2600, ",'Failure Reason':'x'") +
      stage_submitted(2, 1, 2700) + job_end(0, 3000) + job_start(1, {1, 10}) +
      stage_completed(7, 0, 1, 2));
  BOOST_TEST(
      rows("stages",
           "app_id stage_id attempt_id status name num_tasks submission_time completion_time") ==
      "app-1 0 0 SKIPPED map 1  ;app-1 1 0 COMPLETE map 1 2000 2500;"
      "app-1 2 0 FAILED map 1 2000 2600;app-1 2 1 ACTIVE map 1 2700 ;"
      "app-1 10 0 PENDING map 1  ;");
}

BOOST_AUTO_TEST_CASE(a_stage_sums_each_started_task_once_while_it_is_live) {
  const auto running = [](int id, int ms, const std::string& reason = "'Success'") {
    return Task{.id = id, .reason = reason, .metrics = fmt::format("'Executor Run Time':{}", ms)};
  };
  log(stage_submitted(0) + running(1, 1).both() + running(1, 1, "'Resubmitted'").end() +
      running(2, 10, "'TaskCommitDenied'").both() + running(3, 100, "'TaskKilled'").start() +
      stage_completed(0, 0, 2000, 2500) + running(3, 100, "'TaskKilled'").end() +
      running(4, 1000).both() + stage_submitted(1) +
      ended({.id = 5, .stage = 1, .metrics = "'Executor Run Time':7"}));
  BOOST_TEST(rows("stages",
                  "num_active_tasks num_complete_tasks num_failed_tasks num_killed_tasks "
                  "executor_run_time") == "0 1 1 2 111;-1 1 0 0 0;");
}

BOOST_AUTO_TEST_CASE(each_metric_has_its_column) {
  const std::string metrics =
      "'Executor Deserialize Time':1,'Executor Run Time':2,'Executor CPU Time':3,'JVM GC Time':4,"
      "'Result Size':5,'Peak Execution Memory':6,'Memory Bytes Spilled':7,'Disk Bytes Spilled':8,"
      "'Input Metrics':{'Bytes Read':9,'Records Read':10},"
      "'Output Metrics':{'Bytes Written':11,'Records Written':12},"
      "'Shuffle Read Metrics':{'Remote Bytes Read':13,'Local Bytes Read':100,"
      "'Total Records Read':14,'Fetch Wait Time':15},'Shuffle Write Metrics':"
      "{'Shuffle Bytes Written':16,'Shuffle Records Written':17,'Shuffle Write Time':18}";
  log(executor_added("1", 4) + stage_submitted(0) + Task{.metrics = metrics}.both());
  BOOST_TEST(rows("stages",
                  "executor_deserialize_time executor_run_time executor_cpu_time jvm_gc_time "
                  "result_size peak_execution_memory memory_bytes_spilled disk_bytes_spilled "
                  "input_bytes input_records output_bytes output_records shuffle_read_bytes "
                  "shuffle_remote_bytes_read shuffle_read_records shuffle_fetch_wait_time "
                  "shuffle_write_bytes shuffle_write_records shuffle_write_time") ==
             "1 2 3 4 5 6 7 8 9 10 11 12 113 13 14 15 16 17 18;");
  BOOST_TEST(
      rows("executors", "total_gc_time total_input_bytes total_shuffle_read total_shuffle_write") ==
      "4 9 113 16;");
  BOOST_TEST(
      rows("metrics", "metric total") ==
      "bytes_read 122;bytes_written 27;compute_time 0;cpu_time 3;executor_run_time 2000000;gc_time "
      "4000000;"
      "input_bytes 9;input_records 10;memory_bytes_spilled 7;output_bytes 11;"
      "output_records 12;overhead_time 98000000;peak_memory ;records_read 24;records_written "
      "29;requested_cores ;requested_cores ;"
      "result_size 5;setup_time 1000000;shuffle_read_bytes 113;shuffle_read_records 14;"
      "shuffle_remote_bytes_read 13;shuffle_write_bytes 16;shuffle_write_records 17;"
      "spilled_bytes 8;task_attempt ;task_id ;task_index ;wait_time 15000000;write_time 18;");
}

BOOST_AUTO_TEST_CASE(executors_count_tasks_until_they_are_removed) {
  log(block_manager("Added", "driver", ",'Maximum Memory':50") + executor_added("2", 4) +
      executor_added("1", 2) + block_manager("Added", "1", ",'Maximum Memory':60") +
      Task{.id = 1, .metrics = "'JVM GC Time':5"}.both() +
      ended({.id = 1, .reason = "'Resubmitted'", .metrics = "'JVM GC Time':5"}) +
      Task{.id = 2, .reason = "'TaskKilled'"}.both() + Task{.id = 3}.start() +
      executor_removed("1", 3000) + executor_removed("1", 4000) + ended({.id = 3}) +
      Task{.id = 4, .executor = "9"}.both() +
      event("StageExecutorMetrics",
            "'Executor ID':'driver','Executor Metrics':{'TotalGCTime':77}"));
  BOOST_TEST(rows("executors",
                  "executor_id host_port is_active total_cores max_memory active_tasks "
                  "failed_tasks completed_tasks total_tasks total_duration total_gc_time add_time "
                  "remove_time remove_reason") ==
             "driver hdriver:7 true 0 50 0 0 0 0 8000 77 1100  ;2 h2 true 4 0 0 0 0 0 0 0 1000  ;"
             "1 h1:7 false 2 60 1 1 1 3 300 5 1000 3000 lost;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_history_test
