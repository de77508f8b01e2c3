// The settings that `analyzer tune` writes for synthetic Spark logs.
#include "plugins/spark/program.hpp"

namespace spark_tuning_test {
namespace {

using namespace spark_program;

constexpr std::int64_t mib = 1 << 20;

std::string shuffle_of(std::int64_t bytes, std::int64_t spilled_bytes = 0) {
  return fmt::format(
      ",'Disk Bytes Spilled':{},'Shuffle Read Metrics':{{'Local Bytes Read':{},'Total Records "
      "Read':1000}}",
      spilled_bytes, bytes);
}

// Returns a stage of query 0 that reads a shuffle.
Job reducing(int tasks, int task_ms, const std::string& metrics) {
  return {.tasks = tasks,
          .task_ms = task_ms,
          .rdds = {{1, "ShuffledRowRDD", "Exchange"}},
          .metrics = metrics,
          .query = 0,
          .parents = {99}};
}

// A job whose only stage has one task for each core, so that its number of executors is right.
Program one_wave(const std::string& settings) {
  Program program(settings);
  program.run({.tasks = Program::cores, .task_ms = 60000});
  return program;
}

Program query_of(const std::string& settings, const std::vector<Job>& jobs) {
  Program program("'spark.master':'local[4]'," + settings);
  program.start_query(0);
  for (const Job& job : jobs) program.run(job);
  program.end_query(0);
  return program;
}

Program failing(const std::string& settings, const std::string& error, int yarn_limit_mb = 0) {
  Program program(settings);
  program.add(properties(
      settings, fmt::format(",'Hadoop Properties':{{'yarn.scheduler.maximum-allocation-mb':'{}'}}",
                            yarn_limit_mb)));
  program.run({}).add(event(
      "JobEnd", fmt::format("'Job ID':0,'Completion Time':{},'Job Result':{{'Result':'JobFailed',"
                            "'Exception':{{'Message':'stage failure: {}'}}}}",
                            program.now_ms, error)));
  return program;
}

const std::string no_adaptive = "'spark.sql.adaptive.enabled':'false'";
const std::string heap_error = "java.lang.OutOfMemoryError: Java heap space";

struct Tuned : ProgramLog {
  // Returns the lines that are not comments, each followed by ';'.
  std::string lines_of(const std::string& inputs) const {
    return quiet("analyzer tune " + inputs + " | sed -n 's/^spark[.]//p' | tr '\\n' ';'");
  }
  std::string lines(const Program& program) const {
    write("log", program.finish());
    return lines_of("log");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark, Tuned)

BOOST_AUTO_TEST_CASE(a_well_tuned_job_gets_no_lines) {
  BOOST_TEST(lines(one_wave("'spark.master':'yarn','spark.executor.instances':'1'")) == "");
  BOOST_TEST(has(quiet("analyzer tune log"), "Nothing gives a reason to change a setting."));
}

BOOST_AUTO_TEST_CASE(tiny_splits_are_blamed_on_the_setting_and_not_on_the_files) {
  const Job scan{.tasks = 4000,
                 .task_ms = 20,
                 .rdds = {{1, "FileScanRDD", "Scan csv"}},
                 .metrics = input_of(96 << 10),
                 .query = 0};
  BOOST_TEST(lines(query_of("'spark.sql.files.maxPartitionBytes':'96k'", {scan})) ==
             "sql.files.maxPartitionBytes 128m;");
  BOOST_TEST(cells("log", "tuning", "setting current suggested samples") ==
             "spark.sql.files.maxPartitionBytes 98304 134217728 4000;");
  BOOST_TEST(lacks(quiet("analyzer log"), "ompact"));
}

BOOST_AUTO_TEST_CASE(two_findings_advise_the_one_value_that_is_written) {
  const std::string settings = no_adaptive + ",'spark.sql.shuffle.partitions':'4'";
  const Program program =
      query_of(settings, {reducing(4, 60000, shuffle_of(100 * mib, 200 * mib)),
                          reducing(4, 60000, shuffle_of(400 * mib, 800 * mib))});
  BOOST_TEST(lines(program) == "sql.shuffle.partitions 236;");
  BOOST_TEST(warnings(program, "instr(advice, 'partitions=236 ') > 0") == "1\n1\n");
}

BOOST_AUTO_TEST_CASE(a_small_shuffle_does_not_take_the_partitions_of_a_large_one) {
  const std::string settings = no_adaptive + ",'spark.sql.shuffle.partitions':'2000'";
  const Job tiny = reducing(2000, 20, shuffle_of(100));
  BOOST_TEST(lines(query_of(settings, {tiny})) == "sql.shuffle.partitions 8;");
  BOOST_TEST(lines(query_of(settings, {tiny, reducing(2000, 60, shuffle_of(100 * mib))})) ==
             "sql.adaptive.enabled true;");
}

BOOST_AUTO_TEST_CASE(a_value_that_the_program_sets_must_change_in_its_code) {
  Job tiny = reducing(2000, 20, shuffle_of(100));
  tiny.properties = ",'spark.sql.shuffle.partitions':'2000'";
  lines(query_of(no_adaptive, {tiny}));
  BOOST_TEST(
      has(quiet("analyzer tune log | cut -c3- | tr '\\n' ' '"), "The program sets this itself"));
}

BOOST_AUTO_TEST_CASE(a_stream_keeps_its_partitions) {
  Job tiny = reducing(2000, 20, shuffle_of(100));
  tiny.properties = ",'sql.streaming.queryId':'q','streaming.sql.batchId':'0'";
  BOOST_TEST(lines(query_of("'spark.sql.shuffle.partitions':'2000'", {tiny})) == "");
}

BOOST_AUTO_TEST_CASE(the_knee_is_set_through_the_limit_that_the_platform_obeys) {
  const auto many_waves = [&](const std::string& settings) {
    return lines(Program(settings).run({.tasks = 160}));
  };
  BOOST_TEST(many_waves("'spark.master':'yarn','spark.executor.instances':'1'") ==
             "executor.instances 4;");
  BOOST_TEST(many_waves("'spark.master':'spark://h:7077','spark.cores.max':'4'") ==
             "cores.max 16;");
  BOOST_TEST(many_waves("'spark.master':'k8s://c','spark.dynamicAllocation.enabled':'true',"
                        "'spark.dynamicAllocation.maxExecutors':'1'") ==
             "dynamicAllocation.maxExecutors 4;");
  // In these, the job already had all that there was.
  BOOST_TEST(many_waves("'spark.master':'yarn','spark.executor.instances':'8'") == "");
  BOOST_TEST(many_waves("'spark.master':'spark://h:7077'") == "");
  BOOST_TEST(many_waves("'spark.master':'local[4]'") == "");
}

BOOST_AUTO_TEST_CASE(cores_that_no_task_can_use_are_given_back) {
  BOOST_TEST(
      lines(Program("'spark.master':'spark://h:7077'").run({.tasks = 2, .task_ms = 60000})) ==
      "cores.max 2;");
}

BOOST_AUTO_TEST_CASE(a_larger_heap_still_fits_its_container) {
  const std::string yarn =
      "'spark.master':'yarn','spark.executor.cores':'4','spark.executor.instances':'3',";
  BOOST_TEST(lines(failing(yarn + "'spark.executor.memory':'4g'", heap_error)) ==
             "executor.memory 8g;");
  BOOST_TEST(lines(failing(yarn + "'spark.executor.memory':'4g'", heap_error, 6600)) ==
             "executor.memory 6000m;");
  BOOST_TEST(lines(failing(yarn + "'spark.executor.memory':'7g'", heap_error, 8192)) ==
             "executor.cores 2;executor.instances 6;");
  BOOST_TEST(lines(failing(yarn + "'spark.executor.memory':'7g'",
                           "Container killed by YARN for exceeding memory limits", 8192)) ==
             "executor.memoryOverhead 2g;executor.memory 6g;");
  BOOST_TEST(
      lines(failing(yarn + "'spark.executor.memory':'4g','spark.executor.pyspark.memory':'4g'",
                    "MemoryError", 10240)) == "");
}

BOOST_AUTO_TEST_CASE(dynamic_allocation_is_written_only_after_a_long_gap) {
  const auto after_gap = [&](int seconds) {
    return lines(
        one_wave("'spark.master':'yarn','spark.executor.instances':'1'").wait(seconds * 1000L));
  };
  BOOST_TEST(after_gap(600) == "dynamicAllocation.enabled true;dynamicAllocation.maxExecutors 1;");
  BOOST_TEST(after_gap(70) == "");
  // Without a fixed number, the limit is what the job held.
  BOOST_TEST(lines(one_wave("'spark.master':'yarn'").wait(600'000)) == after_gap(600));
}

BOOST_AUTO_TEST_CASE(a_cut_needs_every_run_that_had_the_latest_settings) {
  const std::string settings = no_adaptive + ",'spark.sql.shuffle.partitions':'2000'";
  const auto save = [&](const std::string& name, const Program& program) {
    write(name, program.finish());
    quiet(fmt::format("sed -i s/app-1/{0}/ {0}", name));
  };
  save("small", query_of(settings, {reducing(2000, 20, shuffle_of(100))}));
  save("small2", query_of(settings, {reducing(2000, 20, shuffle_of(mib / 4))}));
  save("large", query_of(settings, {reducing(2000, 2000, shuffle_of(100 * mib))}));
  save("fixed", query_of(no_adaptive + ",'spark.sql.shuffle.partitions':'8'",
                         {reducing(8, 1000, shuffle_of(5000))}));
  BOOST_TEST(lines_of("small small2") == "sql.shuffle.partitions 40;");
  BOOST_TEST(lines_of("small large") == "");
  // These runs started at the same time, so the last one named counts as the latest.
  BOOST_TEST(lines_of("small fixed") == "sql.shuffle.partitions 8;");
  BOOST_TEST(has(quiet("analyzer tune small fixed"), "The latest run has this value"));
  BOOST_TEST(lines_of("fixed small") == "sql.shuffle.partitions 8;");
  save("spilling", query_of(no_adaptive + ",'spark.sql.shuffle.partitions':'4'",
                            {reducing(4, 60000, shuffle_of(400 * mib, 800 * mib))}));
  BOOST_TEST(lines_of("spilling small") == "sql.shuffle.partitions 2000;");
}

BOOST_AUTO_TEST_CASE(a_run_with_other_settings_keeps_the_capacity_from_being_cut) {
  const std::string master = "'spark.master':'spark://h:7077'";
  write("narrow", Program(master).run({.tasks = 2, .task_ms = 60000}).finish());
  write("wide", one_wave(master + ",'spark.cores.max':'4'").finish());
  quiet("sed -i s/app-1/wide/ wide");
  BOOST_TEST(lines_of("narrow") == "cores.max 2;");
  BOOST_TEST(lines_of("wide narrow") == "");
}

BOOST_AUTO_TEST_CASE(a_run_without_tasks_is_left_out) {
  write("failed", failing("'spark.master':'local[4]'", heap_error).finish());
  write("empty", Program("'spark.master':'local[4]'").finish());
  quiet("sed -i s/app-1/empty/ empty");
  const Ran ran = run("analyzer tune failed empty");
  BOOST_TEST(has(ran.out, "\nspark.driver.memory 2g\n"));
  BOOST_TEST(has(ran.err, "empty: it is left out, as it has no tasks"));
  BOOST_TEST(has(err(1, "analyzer tune empty"), "spark.eventLog.enabled=true"));
}

BOOST_AUTO_TEST_CASE(spark_2_gets_sizes_in_bytes_and_a_command_that_keeps_the_defaults) {
  quiet(
      R"(zstd -dc "$SOURCE"/docs/examples/missed_broadcast.zstd | sed 's/"4.1.2"/"2.4.8"/' > log)");
  BOOST_TEST(lines_of("log") == "sql.autoBroadcastJoinThreshold 32505856;");
  quiet("analyzer tune log -o tuned.conf");
  const std::string merge =
      "sed -n '/^#   {/,/> merged/s/^#//p' tuned.conf | SPARK_CONF_DIR=. sh 2>/dev/null; "
      "grep ^spark merged.conf | cut -d' ' -f2";
  BOOST_TEST(quiet(merge) == "32505856\n");
  write("spark-defaults.conf", "spark.master yarn");
  BOOST_TEST(quiet(merge) == "yarn\n32505856\n");
}

BOOST_AUTO_TEST_CASE(an_error_message_cannot_add_a_setting) {
  BOOST_TEST(lines(failing("'spark.master':'local[4]'",
                           heap_error + R"(\rspark.jars evil.jar\u2028spark.files x\\)")) ==
             "driver.memory 2g;");
  BOOST_TEST(lacks(quiet("analyzer tune log"), "\r"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_tuning_test
