// Whether a Spark run succeeded, and whether its log is whole.
#include "plugins/spark/log.hpp"

namespace verdicts_spark_outcome_test {
namespace {

std::string good_job(int id, int execution = -1) {
  return job_start(id, {id}, execution) + stage_submitted(id) + Task{.id = id, .stage = id}.both() +
         stage_completed(id, 0, 2000, 2100) + job_end(id, 2100 + id);
}

std::string failed_query(int id) {
  return query(id, node("Scan")) + query_end(id, 2500, ",'errorMessage':'no such path'");
}

std::string stream_end(const std::string& exception) {
  return event("org.apache.spark.sql.streaming.StreamingQueryListener$QueryTerminatedEvent",
               "'id':'q','runId':'r','exception':" + exception);
}

std::string databricks(const std::string& cluster, const std::string& more = "") {
  return app_start("app-1", 1000, ",'App Name':'Databricks Shell'") +
         properties("'spark.databricks.clusterUsageTags.clusterName':'" + cluster +
                    "',"
                    "'spark.databricks.clusterUsageTags.clusterAllTags':'[]'" +
                    more);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark_outcome, SparkLog)

BOOST_AUTO_TEST_CASE(an_error_counts_only_if_nothing_succeeded_after_it) {
  log(good_job(0) + failed_query(0));
  BOOST_TEST(rows("overview", "outcome cause") == "failed no such path (query 0);");
  log(failed_query(0) + good_job(0));
  BOOST_TEST(rows("overview", "outcome") == "succeeded;");
  log(failed_query(0) + query(1, node("Scan")) + query_end(1, 2600, ",'errorMessage':''"));
  BOOST_TEST(rows("overview", "outcome") == "succeeded;");
}

BOOST_AUTO_TEST_CASE(a_stream_fails_only_with_an_exception) {
  const std::string cancelled = good_job(0) + job_start(1, {1}) +
                                job_end(1, 3000, "Job 1 cancelled part of cancelled job group r");
  log(cancelled + stream_end("null"));
  BOOST_TEST(rows("overview", "outcome") == "succeeded;");
  log(cancelled + stream_end("'the source is gone'"));
  BOOST_TEST(rows("overview", "outcome cause") == "failed the source is gone (a streaming query);");
  log(stream_end(
      R"('Py4JException: Traceback (most recent call last):\n  File x\nValueError: no\n')"));
  BOOST_TEST(rows("overview", "cause") == "ValueError: no (a streaming query);");
  log(cancelled);
  BOOST_TEST(rows("overview", "outcome") == "failed;");
}

BOOST_AUTO_TEST_CASE(a_databricks_log_is_whole_when_no_job_is_open) {
  write("log", databricks("job-7-run-123") + good_job(0));
  BOOST_TEST(rows("overview", "name complete outcome") == "job 7 true succeeded;");
  write("log", databricks("shared") + good_job(0) + job_start(1, {1}));
  BOOST_TEST(rows("overview", "name complete outcome") == "shared false unknown;");
  write("log", app_start() + good_job(0));
  BOOST_TEST(rows("overview", "name complete outcome") == "demo false unknown;");
}

BOOST_AUTO_TEST_CASE(the_loss_of_any_event_of_a_job_shows) {
  log(good_job(0) + good_job(1));
  quiet("analyzer log");
  for (const std::string lost : {"JobStart", "TaskStart", "TaskEnd", "StageCompleted", "JobEnd"}) {
    BOOST_TEST_INFO_SCOPE(lost);
    out("sed '0,/SparkListener" + lost + "/{/SparkListener" + lost + "/d}' log > part");
    BOOST_TEST(has(err(0, "analyzer part"), "as events were lost"));
    BOOST_TEST(cells("part", "overview", "complete") == "false;");
  }
}

BOOST_AUTO_TEST_CASE(the_loss_of_many_events_in_a_row_shows) {
  log(job_start(0, {0}) + stage_submitted(0) + good_job(1));
  BOOST_TEST(has(err(0, "analyzer log"), "job 0 has no end, though a later job has"));
  log(job_start(0, {0}) + job_end(0, 7000));
  BOOST_TEST(has(err(0, "analyzer log"), "job 0 succeeded, and its stage 0 has no end"));
  log(good_job(0) + query_end(0, 2500, ",'errorMessage':'no such path'"));
  BOOST_TEST(rows("overview", "complete outcome") == "false failed;");
}

BOOST_AUTO_TEST_CASE(a_task_without_a_finish_time_makes_no_run_seem_faster) {
  log(good_job(0));
  out("sed 's/Finish Time/Other/' log > part");
  BOOST_TEST(cells("part", "overview", "complete") == "false;");
}

BOOST_AUTO_TEST_CASE(a_pattern_for_redaction_does_not_merge_databricks_jobs) {
  for (const std::string job : {"1", "2"}) {
    write("logs/" + job,
          databricks("job-" + job + "-run-5", ",'spark.redaction.regex':'key'") + good_job(0));
  }
  out("sed -i s/app-1/app-2/ logs/2");
  BOOST_TEST(cells("fleet logs", "runs", "job") == "job 1;job 2;");
}

BOOST_AUTO_TEST_CASE(a_task_without_an_end_stops_with_its_stage) {
  log(job_start(0, {0}) + stage_submitted(0) + Task{}.start() + stage_completed(0, 0, 2000, 2300) +
      job_end(0, 2300));
  BOOST_TEST(rows("events", "kind duration_ns status") == "running_task 300000000 unfinished;");
}

BOOST_AUTO_TEST_CASE(the_cores_beside_a_gpu_are_paid_for) {
  log(properties("'spark.task.resource.gpu.amount':'0.5'") +
      executor_added("1", 8, ",'Resources':{'gpu':{'name':'gpu','addresses':['0']}}") +
      good_job(0));
  BOOST_TEST(rows("resources", "slots") == "2;");
  BOOST_TEST(rows("overview", "held_core_ns") == "64000000000;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace verdicts_spark_outcome_test
