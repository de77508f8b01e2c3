// Why a Spark application left its cores empty, and the fix that goes with each cause.
#include "plugins/spark/program.hpp"

namespace spark_idle_causes_test {
namespace {

using spark_program::input_of;
using spark_program::Job;
using spark_program::Program;
using spark_program::ProgramLog;

constexpr const char* limit_and_advice = "evidence ->> 'task_limit', advice";
constexpr const char* activity_and_cost = "evidence ->> 'activity', cost_ns / 1000000";
constexpr std::int64_t gibibyte = 1 << 30;

Program one_long_task(Job job) {
  job.tasks = 1;
  job.task_ms = 60'000;
  return Program().run(job);
}

// Returns a query whose second stage is one long task, which runs `operation` on a shuffle.
Program after_shuffle(const std::string& partitioning, const std::string& operation,
                      const std::string& settings = "'spark.master':'yarn'",
                      std::int64_t bytes = 200'000) {
  const auto metric = [](int id) {
    return fmt::format(",'metrics':[{{'name':'records','accumulatorId':{},'metricType':'sum'}}]",
                       id);
  };
  return Program(settings)
      .start_query(0, node(operation, node("Exchange", "", "Exchange " + partitioning, metric(1)),
                           "", metric(2)))
      .run({.task_ms = 100, .query = 0, .accumulables = "{'ID':1,'Name':'m','Value':'9'}"})
      .run({.tasks = 1,
            .task_ms = 60'000,
            .metrics = fmt::format(",'Shuffle Read Metrics':{{'Remote Bytes Read':{}}}", bytes),
            .query = 0,
            .parents = {0},
            .accumulables = "{'ID':2,'Name':'m','Value':'9'}"})
      .end_query(0);
}

// Adds a batch of a stream with its progress event. Its job takes all but 100 ms of it.
void add_batch(Program& program, int number, int duration_ms, int rows = 1000,
               const std::string& more_of_source = "", int state_partitions = 0) {
  const std::int64_t since_ms = program.now_ms - Program::start_ms;
  program.wait(100).run({.task_ms = duration_ms - 100,
                         .properties = fmt::format(
                             ",'sql.streaming.queryId':'s','streaming.sql.batchId':'{}'", number)});
  program.add(event("org.apache.spark.sql.streaming.StreamingQueryListener$QueryProgressEvent",
                    fmt::format("'progress':{{'id':'s','batchId':{},'timestamp':'2027-01-15T08:{:"
                                "02}:{:02}.{:03}Z','durationMs':{{'triggerExecution':{},'addBatch':"
                                "1}},'stateOperators':[{{'numShufflePartitions':{}}}],'sources':[{{"
                                "'numInputRows':{}{}}}]}}",
                                number, since_ms / 60'000, since_ms / 1000 % 60, since_ms % 1000,
                                duration_ms, state_partitions, rows, more_of_source)));
}

// Returns a stream with a trigger of 5 s, whose batches take these times.
Program triggered_stream(const std::vector<int>& durations_ms) {
  constexpr int trigger_ms = 5000;
  Program program;
  int number = 0;
  for (const int duration_ms : durations_ms) {
    const std::int64_t next_trigger_ms = (program.now_ms / trigger_ms + 1) * trigger_ms;
    add_batch(program, number++, duration_ms);
    program.now_ms = std::max(program.now_ms, next_trigger_ms);
  }
  return program;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark_idle_causes, ProgramLog)

BOOST_AUTO_TEST_CASE(the_source_says_why_a_stage_has_one_task) {
  const auto limit_of = [&](std::vector<spark_program::Rdd> rdds, std::int64_t bytes) {
    return warnings(one_long_task({.rdds = std::move(rdds), .metrics = input_of(bytes)}),
                    "evidence ->> 'task_limit'");
  };
  BOOST_TEST(limit_of({{0, "s3://b/clicks.csv.gz", "textFile"}}, 1000) == "gzip\n");
  BOOST_TEST(limit_of({{0, "s3://b/clicks.csv", "textFile"}}, gibibyte) == "large_splits\n");
  BOOST_TEST(limit_of({{0, "ShuffledRowRDD", "Exchange", 200}}, 0) == "first_rows\n");
  BOOST_TEST(limit_of({{0, "FileScanRDD", "Scan json "}}, gibibyte) == "whole_files\n");
  BOOST_TEST(limit_of({{0, "FileScanRDD", "Scan parquet "}}, gibibyte) == "large_splits\n");
  BOOST_TEST(limit_of({{0, "FileScanRDD", "Scan csv "}}, 1000) == "small_input\n");
  BOOST_TEST(limit_of({{0, "JDBCRDD", "Scan JDBCRelation(t)"}}, 0) == "jdbc\n");
  BOOST_TEST(limit_of({{0, "ParallelCollectionRDD", "parallelize"}}, 0) == "slices\n");
  BOOST_TEST(limit_of({{0, "FileScanRDD", "Scan csv ", 16}, {1, "CoalescedRDD"}}, gibibyte) ==
             "coalesce\n");
  BOOST_TEST(limit_of({{0, "ShuffledRDD", "repartition"}, {1, "CoalescedRDD"}}, 0) ==
             "repartition\n");
  BOOST_TEST(limit_of({{0, "ShuffledRDD", "groupByKey"}}, 0) == "rdd_shuffle\n");
}

BOOST_AUTO_TEST_CASE(the_exchange_says_why_a_stage_has_one_task) {
  const auto found = [&](const std::string& partitioning, const std::string& operation) {
    return warnings(after_shuffle(partitioning, operation), limit_and_advice);
  };
  BOOST_TEST(found("SinglePartition, REPARTITION_BY_NUM", "Project")
                 .starts_with("repartition,\"Remove repartition(1)"));
  BOOST_TEST(found("RoundRobinPartitioning(1), false", "Project").starts_with("repartition,"));
  BOOST_TEST(found("SinglePartition, ENSURE_REQUIREMENTS", "Window").starts_with("window,"));
  BOOST_TEST(found("SinglePartition, ENSURE_REQUIREMENTS", "GlobalLimit").starts_with("limit,"));
  BOOST_TEST(
      found("hashpartitioning(a, 200), ENSURE_REQUIREMENTS", "Project") ==
      "adaptive,Lower spark.sql.adaptive.coalescePartitions.minPartitionSize (now 1m) to 24k.\n");
}

BOOST_AUTO_TEST_CASE(the_advice_on_merged_partitions_names_the_setting_that_binds) {
  const auto advice = [&](const std::string& settings) {
    return warnings(after_shuffle("hashpartitioning(a, 200)", "Project", settings, 50 << 20),
                    "advice");
  };
  BOOST_TEST(advice("'spark.sql.adaptive.coalescePartitions.parallelismFirst':'false'") ==
             "Set spark.sql.adaptive.coalescePartitions.parallelismFirst=true.\n");
  BOOST_TEST(advice("'spark.sql.shuffle.partitions':'1'") ==
             "Set spark.sql.shuffle.partitions=32 (now 1).\n");
  BOOST_TEST(advice("'spark.master':'yarn'").starts_with("\"Its rows have too few keys"));
}

BOOST_AUTO_TEST_CASE(narrow_stages_are_merged_only_if_they_share_their_fix) {
  const Job gzip{.tasks = 1, .task_ms = 40'000, .rdds = {{0, "a.gz", "textFile"}}};
  Program program = Program().run(gzip);
  for (int i = 1; i <= 6; ++i)
    program.run({.tasks = 1, .task_ms = 10'000, .rdds = {{i, "JDBCRDD", "Scan"}}});
  BOOST_TEST(warnings(program, "evidence ->> 'task_limit', cost_ns / 1000000") ==
             "jdbc,45000\ngzip,30000\n");
}

BOOST_AUTO_TEST_CASE(a_gap_says_what_the_driver_was_doing) {
  const auto found = [&](const Program& program) { return warnings(program, activity_and_cost); };
  // The first 250 ms of a gap, and the first 10 s of a run, are allowed.
  BOOST_TEST(found(Program().run({}).wait(30'000).run({})) == "program,29750\n");
  BOOST_TEST(found(Program().wait(40'000).run({})) == "starting,30000\n");
  BOOST_TEST(found(Program("'spark.master':'yarn'", 40'000).run({})) == "acquiring,30000\n");
  BOOST_TEST(found(Program().run({}).start_query(0).wait(30'000).run({.query = 0}).end_query(0)) ==
             "planning,29750\n");
  BOOST_TEST(found(Program().run({}).start_query(0).wait(30'000).end_query(0)) ==
             "command,29750\n");
  BOOST_TEST(found(Program().run({.metrics = ",'Result Size':9000000"}).wait(30'000)) ==
             "collecting,29750\n");
  const Job write{.metrics = ",'Output Metrics':{'Bytes Written':9}", .query = 0};
  BOOST_TEST(found(Program().start_query(0).run(write).wait(30'000).end_query(0)) ==
             "committing,29750\n");
  BOOST_TEST(found(Program().start_query(0).run({.query = 0}).wait(30'000).end_query(0)) ==
             "finishing,29750\n");
  const Job small_side{.metrics = ",'Result Size':9000000", .query = 0};
  BOOST_TEST(
      found(Program().start_query(0).run(small_side).wait(30'000).run({.query = 0}).end_query(0)) ==
      "broadcasting,29750\n");
  const std::string insert =
      node("Execute InsertIntoHiveTable", "", "",
           ",'metrics':[{'name':'rows','accumulatorId':1,'metricType':'sum'}]");
  const Job hive_write{.query = 0, .accumulables = "{'ID':1,'Name':'m','Value':'9'}"};
  BOOST_TEST(found(Program().start_query(0, insert).run(hive_write).wait(30'000).end_query(0)) ==
             "hive_commit,29750\n");
  const Job list{.properties = ",'spark.job.description':'Listing leaf files and directories'"};
  BOOST_TEST(found(Program().run(list).wait(30'000).run({})) == "listing,29750\n");
}

BOOST_AUTO_TEST_CASE(a_shell_is_idle_only_if_it_holds_a_cluster) {
  const auto shell_on = [&](const std::string& master) {
    Program shell(fmt::format("'spark.repl.class.outputDir':'/d','spark.master':'{}'", master));
    return warnings(shell.run({}).wait(30'000).run({}), activity_and_cost);
  };
  BOOST_TEST(shell_on("yarn") == "interactive,29750\n");
  BOOST_TEST(shell_on("local[4]") == "");
}

BOOST_AUTO_TEST_CASE(a_loop_of_small_queries_is_one_finding) {
  const auto loop = [&](int turns, int tasks, int pause_ms) {
    Program program;
    for (int i = 0; i < turns; ++i)
      program.start_query(i)
          .wait(pause_ms)
          .run({.tasks = tasks, .task_ms = 400, .query = i})
          .end_query(i);
    return warnings(program, "kind, cost_ns / 1000000");
  };
  // The loop takes 40 s, and its tasks would fill the four cores for 4 s.
  BOOST_TEST(loop(40, 1, 600) == "many_small_jobs,36000\n");
  BOOST_TEST(loop(40, 4, 100) == "");
  BOOST_TEST(loop(5, 1, 600) == "");
}

BOOST_AUTO_TEST_CASE(a_stream_that_keeps_up_is_not_idle) {
  BOOST_TEST(warnings(triggered_stream({900, 900, 900, 900, 900, 900}), "kind") == "");
  // This one begins by catching up.
  BOOST_TEST(warnings(triggered_stream({9000, 8000, 7000, 900, 900, 900, 900}), "kind") == "");
}

BOOST_AUTO_TEST_CASE(a_stream_that_keeps_up_excuses_only_its_own_stages) {
  Program program;
  program.run({.tasks = 1, .task_ms = 60'000});
  for (int i = 0; i < 30; ++i) {
    add_batch(program, i, 900);
    program.wait(4100);
  }
  BOOST_TEST(warnings(program, "kind, group_name") == "idle,stage 0.0\n");
}

BOOST_AUTO_TEST_CASE(one_start_near_a_round_time_proves_no_trigger) {
  Program program;
  add_batch(program, 0, 500);
  program.wait(540);
  for (int i = 1; i < 12; ++i) add_batch(program, i, 2000);
  BOOST_TEST(warnings(program, "kind") == "");
}

BOOST_AUTO_TEST_CASE(a_stream_falls_behind_if_its_batches_outlast_the_trigger) {
  BOOST_TEST(warnings(triggered_stream({900, 900, 8000, 8000, 8000, 8000}),
                      "kind, evidence ->> 'allowed_ns', cost_ns / 1000000") ==
             "falling_behind,5000000000,12000\n");
}

BOOST_AUTO_TEST_CASE(a_stream_that_never_waits_falls_behind_only_if_its_work_piles_up) {
  Program steady, growing, outpaced, backlogged, stateful;
  for (int i = 0; i < 6; ++i) {
    add_batch(steady, i, 4000);
    add_batch(growing, i, 4000 + 1000 * i, 4000 + 1000 * i);
    add_batch(outpaced, i, 4000, 1000, ",'inputRowsPerSecond':500,'processedRowsPerSecond':250");
    add_batch(stateful, i, 4000, 1000, "", 200);
    add_batch(backlogged, i, 4000, 1000,
              fmt::format(",'metrics':{{'maxOffsetsBehindLatest':'{}'}}", 1000 * i));
  }
  BOOST_TEST(warnings(steady, "kind") == "");
  BOOST_TEST(warnings(growing, "evidence ->> 'cause'") == "growing_batches\n");
  BOOST_TEST(warnings(outpaced, "evidence ->> 'cause'") == "slower_than_input\n");
  BOOST_TEST(warnings(stateful, "evidence ->> 'cause'") == "state_overhead\n");
  BOOST_TEST(warnings(backlogged, "evidence ->> 'cause'") == "growing_backlog\n");
}

BOOST_AUTO_TEST_CASE(a_dstream_states_its_interval) {
  Program program;
  for (int i = 0; i < 4; ++i)
    program.run({.task_ms = 3000,
                 .properties = fmt::format(",'spark.streaming.internal.batchTime':'{}'",
                                           Program::start_ms + 2000L * i)});
  BOOST_TEST(warnings(program, "kind, cost_ns / 1000000") == "falling_behind,3000\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_idle_causes_test
