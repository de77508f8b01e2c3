// The profiler's views of the application, its tasks and its failures.
#include "plugins/spark/log.hpp"

namespace spark_views_test {

BOOST_FIXTURE_TEST_SUITE(spark, SparkLog)

BOOST_AUTO_TEST_CASE(application_information_words_the_duration_as_spark_does) {
  for (const int ms : {87, 350, 999, 59'500, 171'000, 1'020'000, 4'500'000}) {
    write(fmt::format("logs/{:07}", ms), app_start() + app_end(1000 + ms));
  }
  BOOST_TEST(cells("logs", "application_information", "durationStr") ==
             "87 ms;0.4 s;1.0 s;60 s;2.9 min;17 min;1.3 h;");
  BOOST_TEST(cells("logs/0000087", "application_information",
                   "appIndex appName appId sparkUser startTime endTime duration durationStr "
                   "sparkVersion pluginEnabled") ==
             "1 demo app-1 u 1000 1087 87 87 ms 3.5.1 false;");
}

BOOST_AUTO_TEST_CASE(a_databricks_log_has_its_runtime_and_ends_with_its_last_job_or_query) {
  const std::string tag = "'spark.databricks.clusterUsageTags.";
  const std::string tags = properties(tag + "clusterAllTags':'t'," + tag + "clusterId':'i'," + tag +
                                      "clusterName':'n'," + tag + "sparkVersion':'11.3.x'");
  write("log", app_start() + tags);
  BOOST_TEST(rows("application_information", "endTime duration durationStr sparkVersion") ==
             "   11.3.x;");
  write("log", app_start() + query(0, node("Scan")) + job_end(0, 3000) + query_end(0, 4000) +
                   ended({.ms = 9000}));
  BOOST_TEST(rows("application_information", "endTime duration") == "4000 3000;");
}

BOOST_AUTO_TEST_CASE(executor_information_has_a_row_for_each_profile) {
  log(event("ResourceProfileAdded",
            "'Resource Profile Id':1,'Executor Resource Requests':{'memory':{'Amount':2048},"
            "'gpu':{'Amount':1}},'Task Resource Requests':{'cpus':{'Amount':1.0},"
            "'gpu':{'Amount':0.25}}") +
      block_manager("Added", "driver") + executor_added("9", 8) + executor_added("10", 2) +
      executor_removed("11", 2000) + executor_added("3", 4, ",'Resource Profile Id':1") +
      block_manager("Added", "3",
                    ",'Maximum Memory':5,'Maximum Onheap Memory':3,"
                    "'Maximum Offheap Memory':2"));
  BOOST_TEST(rows("executor_information",
                  "resourceProfileId numExecutors executorCores maxMem maxOnHeapMem maxOffHeapMem "
                  "executorMemory numGpusPerExecutor executorOffHeap taskCpu taskGpu") ==
             "0 3 8 0 -1 0     ;1 1 4 5 3 2 2048 1 0 1.0 0.25;");
}

BOOST_AUTO_TEST_CASE(job_information_keeps_the_order_of_stages) {
  log(job_start(10, {3, 1, 2}, 5) + job_end(2, 2500));
  BOOST_TEST(rows("job_information", "jobID stageIds sqlID startTime endTime") ==
             "2 []  2500 2500;10 [3,1,2] 5 2000 ;");
}

BOOST_AUTO_TEST_CASE(properties_go_to_their_tables_and_a_later_update_overrides) {
  log(properties("'spark.rapids.a':'1','x.spark.rapids':'2','b':'old','spark.shuffle.manager':'m'",
                 ",'System Properties':{'os.name':'Linux','user.dir':'/'}") +
      properties("'b':'new','\\uff21':'wide','\\ud83d\\ude00':'pair'"));
  BOOST_TEST(rows("spark_rapids_parameters_set_explicitly", "propertyName appIndex_1") ==
             "spark.rapids.a 1;spark.shuffle.manager m;");
  BOOST_TEST(rows("spark_properties", "appIndex_1") == "new;m;pair;wide;");
  BOOST_TEST(rows("system_properties", "propertyName appIndex_1") == "os.name Linux;");
}

BOOST_AUTO_TEST_CASE(rapids_jars_come_from_the_class_path_or_else_the_properties) {
  const std::string plugin =
      "'spark.plugins':'a,com.nvidia.spark.SQLPlugin','spark.repl.local.jars':'x.jar,cudf.jar',"
      "'spark.yarn.dist.jars':'cudf.jar,rapids-4-spark.jar','spark.rapids.sql.enabled':";
  log(properties(plugin + "'TRUE'"));
  BOOST_TEST(rows("rapids_accelerator_jar_and_cudf_jar", "'Rapids4Spark jars'") ==
             "cudf.jar;rapids-4-spark.jar;");
  log(properties(plugin + "'true'", ",'Classpath Entries':{'/c/cudf-1.jar':'','/c/cudf/':''}"));
  BOOST_TEST(rows("rapids_accelerator_jar_and_cudf_jar", "'Rapids4Spark jars'") ==
             "/c/cudf-1.jar;");
  log(properties(plugin + "'false'"));
  BOOST_TEST(rows("rapids_accelerator_jar_and_cudf_jar", "'Rapids4Spark jars'") == "");
}

BOOST_AUTO_TEST_CASE(build_info_is_that_of_the_last_event) {
  const std::string name = "com.nvidia.spark.rapids.SparkRapidsBuildInfoEvent";
  log(event(name, "'sparkRapidsBuildInfo':{'old':'1'}") +
      event(name, R"('cudfBuildInfo':{'version':'25.02','by':'a\"b'})"));
  BOOST_TEST(rows("spark_rapids_build_info", "section key value") ==
             "cudfBuildInfo version 25.02;cudfBuildInfo by a\"b;");
  BOOST_TEST(quiet("analyzer log --format=classic --report=spark_rapids_build_info") == R"([ {
  "sparkRapidsBuildInfo" : { },
  "sparkRapidsJniBuildInfo" : { },
  "cudfBuildInfo" : {
    "version" : "25.02",
    "by" : "a\"b"
  },
  "sparkRapidsPrivateBuildInfo" : { }
} ]
)");
}

BOOST_AUTO_TEST_CASE(an_accumulator_has_one_value_for_each_task) {
  const auto task = [](int id, const std::string& value, int stage = 0) {
    return ended({.id = id,
                  .stage = stage,
                  .accumulables = update(7, "scan time total (min, med, max)", value)});
  };
  log(task(1, "1") + task(2, "'4'") + task(3, "'1:00:01.25'") + task(4, "'1.5KB (1536 bytes)'") +
      task(1, "2.0") + task(9, "2.5", 1) + task(5, "'2.5'", 1) + task(6, "[1]", 1) +
      task(7, "'0:61:00.0'", 1) + ended({.id = 8, .accumulables = "{'ID':3}"}) +
      stage_completed(2, 0, 1, 2, ",'Accumulables':[{'ID':7,'Value':9}]"));
  BOOST_TEST(rows("stage_level_all_metrics", "stageId accumulatorId name min median max total") ==
             "0 3 N/A 0 0 0 0;0 7 scan time 3 770 3601250 3602793;1 7 scan time 0 0 0 0;");
}

BOOST_AUTO_TEST_CASE(a_sum_beyond_64_bits_is_null_with_a_warning) {
  const std::string huge = update(1, "hash", "9223372036854775807");
  log(ended({.id = 1, .accumulables = huge}) + ended({.id = 2, .accumulables = huge}));
  BOOST_TEST(rows("stage_level_all_metrics", "median total") == "9223372036854775807 ;");
  BOOST_TEST(has(err(0, "analyzer log --report=stage_level_all_metrics"), "more than 64 bits"));
}

BOOST_AUTO_TEST_CASE(aggregates_add_all_attempts_and_truncate_each_task) {
  const std::string metrics =
      "'Executor CPU Time':1900000,'Executor Run Time':16,'Result Size':5,"
      "'Input Metrics':{'Bytes Read':10},'Shuffle Read Metrics':{'Local Bytes Read':1,"
      "'Remote Bytes Read':2}";
  log(query(0, node("Scan")) + query(1, node("Scan")) + job_start(0, {0, 5}, 0) +
      job_start(1, {0, 1}, 0) + job_start(2, {5}, 1) + stage_completed(0, 0, 2000, 2100) +
      stage_completed(0, 1, 2100, 2150) + stage_completed(1, 0, 2000, 2900) +
      ended({.id = 1, .ms = 1, .metrics = metrics}) + ended({.id = 2, .ms = 2}) +
      ended({.id = 3, .ms = 1}) +
      ended({.id = 4, .stage_attempt = 1, .ms = 1, .metrics = metrics}) + job_end(1, 3000) +
      query_end(0, 3500));
  BOOST_TEST(rows("stage_level_aggregated_task_metrics",
                  "stageId numTasks Duration duration_sum duration_max duration_min duration_avg "
                  "executorCPUTime_sum resultSize_max") ==
             "1 0 900 0 0 0 0.0 0 0;0 4 150 5 2 1 1.3 2 5;");
  BOOST_TEST(rows("job_level_aggregated_task_metrics", "jobId numTasks Duration duration_min") ==
             "1 4 1000 0;0 4  1;");
  BOOST_TEST(rows("sql_level_aggregated_task_metrics",
                  "appID sqlID description numTasks Duration executorCPUTime executorRunTime "
                  "executorCPURatio") == "app-1 0 q0 4 2000 2 32 6.25;");
  BOOST_TEST(rows("io_metrics",
                  "sqlID input_bytesRead_sum input_recordsRead_sum output_bytesWritten_sum "
                  "output_recordsWritten_sum diskBytesSpilled_sum memoryBytesSpilled_sum "
                  "sr_totalBytesRead_sum sw_bytesWritten_sum") == "0 20 0 0 0 0 0 6 0;");
  BOOST_TEST(rows("sql_duration_and_executor_cpu_time_percent",
                  "sqlID 'SQL Duration' 'App Duration' 'Executor CPU Time Percent'") ==
             "0 2000 8000 6.25;1  8000 ;");
}

BOOST_AUTO_TEST_CASE(skew_needs_100_mib_and_three_times_the_mean) {
  std::string tasks;
  for (const auto& [stage, mib, others] : {std::tuple(0, 101, 3), {1, 100, 3}, {2, 300, 2}}) {
    tasks += ended(
        {.stage = stage,
         .ms = 1005,
         .metrics = fmt::format("'Shuffle Read Metrics':{{'Local Bytes Read':{}}}", mib << 20)});
    for (int i = 1; i <= others; ++i) tasks += ended({.id = i, .stage = stage, .ms = 0});
  }
  log(tasks);
  BOOST_TEST(quiet("analyzer --plugin=spark --csv --report=shuffle_skew_check log | tail -n +2") ==
             "1,0,0,0,0,1.01,0.3,101.00,25.25,0.00,true,\"Success\"\n");
}

BOOST_AUTO_TEST_CASE(a_failed_task_has_the_reason_in_sparks_words) {
  const std::vector<std::pair<std::string, std::string>> reasons{
      {R"('ExceptionFailure','Full Stack Trace':' E: a\\b\n\tat x\n')", R"(E: a\b\n\tat x)"},
      {"'ExceptionFailure','Class Name':'E','Description':'d','Stack Trace':[{'Declaring "
       "Class':'C',"
       "'Method Name':'m','File Name':'C.java','Line Number':3},{'Declaring Class':'C',"
       "'Method Name':'n','Line Number':-2}]",
       R"(E: d\n        C.m(C.java:3)\n        C.n(Native Method))"},
      {"'FetchFailed','Block Manager Address':{'Executor ID':'2','Host':'h','Port':7},"
       "'Shuffle ID':1,'Map Index':2,'Map ID':3,'Reduce ID':4,'Message':'m'",
       "FetchFailed(BlockManagerId(2, h, 7, None), shuffleId=1, mapIndex=2, mapId=3, reduceId=4, "
       "message=\\nm\\n)"},
      {"'FetchFailed','Block Manager Address':null,'Message':'m'",
       R"(FetchFailed(null, shuffleId=0, mapIndex=Unknown, mapId=0, reduceId=0, message=\nm\n))"},
      {"'ExecutorLostFailure','Executor ID':'2','Loss Reason':'oom'",
       "ExecutorLostFailure (executor 2 exited caused by one of the running tasks) Reason: oom"},
      {"'ExecutorLostFailure','Executor ID':'2','Exit Caused By App':false",
       "ExecutorLostFailure (executor 2 exited unrelated to the running tasks)"},
      {"'TaskCommitDenied','Job ID':1,'Partition ID':2,'Attempt Number':3",
       "TaskCommitDenied (Driver denied task commit) for job: 1, partition: 2, attemptNumber: 3"},
      {"'TaskResultLost'", "TaskResultLost (result lost from block manager)"},
      {"'Novel'", "Novel"}};
  std::string tasks = ended({.id = 99, .reason = "'Resubmitted'"});
  std::string expected;
  int id = 0;
  for (const auto& [reason, text] : reasons) {
    const std::string flag = id % 2 == 0 ? ",'Failed':true" : ",'Killed':true";
    tasks.insert(0, ended({.id = id, .reason = reason, .info = flag}));
    expected += fmt::format("1,0,0,{},0,\"{}\"\n", id++, text);
  }
  log(tasks);
  BOOST_TEST(quiet("analyzer --plugin=spark --csv --report=failed_tasks log | tail -n +2") ==
             expected);
  BOOST_TEST(
      has(quiet("analyzer --format=csv --report=failed_tasks log"), R"(,E: a\b\n\tat x,log)"));
}

BOOST_AUTO_TEST_CASE(failed_stages_and_jobs_and_removals_are_listed) {
  log(stage_completed(3, 1, 1, 2, ",'Failure Reason':' why '") + stage_completed(4, 0, 1, 2) +
      job_end(1, 5, "aborted") + job_end(2, 5) + executor_removed("2", 7) +
      executor_removed("10", 8) + executor_removed("3", 9) + executor_added("3", 1) +
      executor_removed("4", 9) + block_manager("Added", "4") + block_manager("Removed", "2") +
      block_manager("Removed", "10") + block_manager("Removed", "2"));
  BOOST_TEST(rows("failed_stages", "stageId attemptId name numTasks failureReason") ==
             "3 1 map 1 why;");
  BOOST_TEST(rows("failed_jobs", "jobID jobResult failureReason") ==
             "1 JobFailed java.lang.Exception: aborted;");
  BOOST_TEST(rows("removed_executors", "executorId time reason") == "10 8 lost;2 7 lost;");
  BOOST_TEST(rows("removed_blockmanagers", "executorId time") == "10 1100;2 1100;2 1100;");
}

BOOST_AUTO_TEST_CASE(each_report_is_the_same_alone_as_among_all) {
  BOOST_TEST(quiet("analyzer --report=all -o all/ $SPARK; ls all | wc -l") == "48\n");
  BOOST_TEST(quiet("cd all; for file in *; do"
                   " (cd ..; analyzer --report=${file%.csv} --format=csv $SPARK) | cmp - $file;"
                   " done") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_views_test
