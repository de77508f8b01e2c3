// The flags and layouts that the spark plugin takes over from NVIDIA's profiler.
#include <chrono>

#include "plugins/spark/log.hpp"

namespace spark_classic_test {
namespace {

struct Profiler : SparkLog {
  std::string profile(const std::string& arguments) const {
    return quiet("analyzer --plugin=spark " + arguments);
  }
  std::string files_in(const std::string& folder) const {
    return quiet("cd " + folder +
                 "/rapids_4_spark_profile; find * -type f | LC_ALL=C sort | xargs");
  }
  std::string ids(const std::string& arguments) const {
    return cells("--plugin=spark " + arguments, "application_information", "appId");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark, Profiler)

BOOST_AUTO_TEST_CASE(the_sample_gives_the_profilers_own_files) {
  profile("--csv --print-plans --output-sql-ids-aligned --output-directory out $SPARK");
  BOOST_TEST(profile("--format=classic --output-sql-ids-aligned $SPARK") ==
             read("out/rapids_4_spark_profile/local-1798192760220/profile.log"));
  // We put an apostrophe before a value that begins like a formula, and the profiler does not.
  out(R"(grep -q "\"'-Djava" out/*/*/spark_properties.csv && sed -i "s/\"'-/\"-/" out/*/*/spark_properties.csv)");
  BOOST_TEST(quiet("cd out/*/*; sed -i 10,14d profile.log; rm application_log_path_mapping.csv; "
                   "LC_ALL=C; sha256sum *") ==
             file_bytes(SOURCE_DIR "/tests/fixtures/spark/sample.sha256"));
}

BOOST_AUTO_TEST_CASE(profile_log_has_three_parts_and_names_what_is_missing) {
  log("");
  const std::string whole = profile("--format=classic log");
  BOOST_TEST(whole.starts_with("### A. Information Collected ###\nApplication Information:\n+--"));
  BOOST_TEST(has(whole,
                 "Mapping Found!\n\n### B. Analysis ###\n\nJob level aggregated task metrics:\n"
                 "No Job metrics Found!\n"));
  BOOST_TEST(
      has(whole, "size)\nNo Shuffle Skew Check Found!\n\n### C. Health Check###\n\nFailed Tasks:"));
  BOOST_TEST(whole.ends_with("\nUnsupported SQL Plan:\nNo Unsupported SQL Ops Found!\n"));
  BOOST_TEST(profile("--format=classic --output-sql-ids-aligned log") ==
             whole + "\nSQL Ids Cleaned For Alignment:\nNo SQL Ids Cleaned For Alignment Found!\n");
  BOOST_TEST(has(err(2, "analyzer --format=classic --report=stages log"), "no classic layout"));
}

BOOST_AUTO_TEST_CASE(cells_are_escaped_trimmed_and_as_wide_as_java_counts) {
  log(properties(R"('a':' x\ty\n ','b':'売é😀')"));
  BOOST_TEST(profile("--format=classic --report=spark_properties log") == R"(
Spark Properties:
+------------+----------+
|propertyName|appIndex_1|
+------------+----------+
|a           |x\ty\n    |
|b           |売é😀     |
+------------+----------+
)");
}

BOOST_AUTO_TEST_CASE(nulls_decimals_and_reasons_differ_between_the_log_and_csv) {
  log(query(0, node("Scan")) + job_start(0, {0}) + stage_submitted(0) + ended({.ms = 12'500'000}) +
      job_start(1, {}) + job_end(1, 2005, std::string(78, 'x') + "😀 \\\"end\\\""));
  const auto both = [&](const std::string& report) {
    return profile("--format=classic --report=" + report + " log | tr -d ' '") +
           profile("--csv --report=" + report + " log");
  };
  const std::string durations = both("sql_duration_and_executor_cpu_time_percent");
  BOOST_TEST(has(durations, "|1||app-1|0||false|8000|null|null|\n"));
  BOOST_TEST(has(durations, "\n1,\"app-1\",\"\",0,\"\",false,8000,\"null\",null\n"));
  BOOST_TEST(has(both("job_information"), "|1|0|[0]|null|2000|null|\n"));
  BOOST_TEST(has(both("job_information"), "\n1,0,\"[0]\",\"\",2000,\"\"\n"));
  BOOST_TEST(has(both("stage_level_aggregated_task_metrics"),
                 "\n1,0,1,null,0,12500000,12500000,12500000,1.25E7,0,"));
  BOOST_TEST(has(both("failed_jobs"), "xx?|\n"));
  BOOST_TEST(has(both("failed_jobs"), "xx😀 \"\"end\"\"\"\n"));
  BOOST_TEST(profile("--csv --report=failed_stages log") == "");
  BOOST_TEST(has(err(0, "analyzer --plugin=spark --csv log"), "--csv needs --report=NAME"));
}

BOOST_AUTO_TEST_CASE(num_output_rows_only_adds_a_footer) {
  log(job_start(0, {}) + job_start(1, {}) + job_start(2, {}));
  const std::string jobs = "--format=classic --report=job_information log --num-output-rows ";
  BOOST_TEST(profile(jobs + "1") == profile(jobs + "2") + "only showing top 1 row\n");
  BOOST_TEST(profile(jobs + "0").ends_with("+\nonly showing top 0 rows\n"));
}

BOOST_AUTO_TEST_CASE(combined_makes_one_set_of_tables) {
  const auto app = [](const std::string& id, const std::string& settings, int stage_ms) {
    return app_start(id) + properties(settings) + job_start(0, {0}, 0) +
           stage_completed(0, 0, 2000, 2000 + stage_ms) + ended({}) + job_end(0, 3000) + app_end();
  };
  write("logs/a", app("a", "'x':'1'", 10));
  write("logs/b", app("b", "", 30));
  write("logs/c", app("c", "'x':'3','y':'4'", 20));
  BOOST_TEST(profile("--combined --csv --report=spark_properties logs") ==
             "propertyName,appIndex_1,appIndex_3\n\"x\",\"1\",\"3\"\n\"y\",\"null\",\"4\"\n");
  const std::string combined = "--plugin=spark --combined logs/c logs/a logs/b";
  BOOST_TEST(cells(combined, "application_information", "appIndex appId") == "1 c;2 a;3 b;");
  BOOST_TEST(cells(combined, "sql_to_stage_information", "appIndex 'Stage Duration'") ==
             "3 30;1 20;2 10;");
  BOOST_TEST(cells(combined, "stages", "app_id run") == "c logs/c;a logs/a;b logs/b;");
  BOOST_TEST(cells(combined, "groups", "count run") == "1 logs/c;1 logs/a;1 logs/b;");
  write("junk", "junk");
  write("half", app_start().substr(0, 40));
  const Ran ran =
      run("analyzer --plugin=spark --combined --csv --report=job_information junk half logs");
  BOOST_TEST(has(ran.err, "half: line 1"));
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.out, "\n3,0,"));
}

BOOST_AUTO_TEST_CASE(output_directory_gets_a_folder_for_each_attempt) {
  write("logs/a1", app_start("a", 1, ",'App Attempt ID':'1'") + app_end());
  write("logs/a2", app_start("a", 1, ",'App Attempt ID':'2'") + app_end());
  write("logs/odd", app_start("../..") + app_end());
  BOOST_TEST(profile("--output-directory out logs") == "");
  BOOST_TEST(files_in("out") ==
             "_._../profile.log _._../spark_rapids_build_info.json a_1/profile.log "
             "a_1/spark_rapids_build_info.json a_2/profile.log a_2/spark_rapids_build_info.json\n");
  profile("--output-directory all/ --combined --csv --print-plans logs");
  BOOST_TEST(files_in("all") ==
             "combined/application_information.csv combined/application_log_path_mapping.csv "
             "combined/planDescriptions.log combined/rapids_4_spark_tools_combined.log "
             "combined/spark_rapids_build_info.json\n");
  BOOST_TEST(
      has(err(1, "cp logs/a1 copy; analyzer --plugin=spark --output-directory two logs/a1 copy"),
          "copy: its files are not written, as two/rapids_4_spark_profile/a_1/profile.log is that "
          "of logs/a1"));
  BOOST_TEST(read("two/rapids_4_spark_profile/a_1/profile.log") ==
             profile("--format=classic logs/a1"));
  BOOST_TEST(quiet("ls | xargs") == "all copy logs out two\n");
}

BOOST_AUTO_TEST_CASE(print_plans_without_a_folder_prints_them) {
  log(query(10, node("Scan"), "== b ==\\n") + query(9, node("Scan"), " a"));
  const std::string rule = "\n" + std::string(29, '=') + "\n";
  const std::string plans = rule + "Plan for SQL ID : 9" + rule + " a" + rule +
                            "Plan for SQL ID : 10" + rule + "== b ==\n";
  BOOST_TEST(profile("--print-plans log") == plans);
  BOOST_TEST(profile("--format=classic --report=plan_descriptions log") == plans);
  BOOST_TEST(profile("--print-plans --report=plan_descriptions log") == plans);
}

BOOST_AUTO_TEST_CASE(filters_choose_logs_by_name_place_and_age) {
  write("logs/night-1", app_start("a") + app_end());
  write("logs/day", app_start("b") + app_end());
  write("logs/night/other", app_start("c") + app_end());
  write("logs/eventlog_v2_night-2/events_1_x", app_start("d") + app_end());
  quiet(
      "cd logs; touch -d 2020-01-04 night-1; touch -d 2020-01-01 day; "
      "touch -d 2020-01-03 night/other; touch -d 2020-01-02 eventlog_v2_night-2/*");
  BOOST_TEST(ids("logs --match-event-logs night") == "d;a;");
  BOOST_TEST(ids("logs --no-recursion") == "b;a;");
  BOOST_TEST(ids("logs/night/other logs/ --no-recursion") == "c;b;a;");
  BOOST_TEST(ids("logs --filter-criteria 2-newest-filesystem") == "c;a;");
  BOOST_TEST(ids("logs --filter-criteria 9-oldest-filesystem") == "b;d;c;a;");
  BOOST_TEST(ids("logs --filter-criteria 1-oldest-filesystem --match-event-logs night") == "d;");
  BOOST_TEST(has(err(1, "analyzer --plugin=spark logs --match-event-logs dusk"),
                 "no event log passes the filters"));
}

BOOST_AUTO_TEST_CASE(start_app_time_counts_back_from_now) {
  using namespace std::chrono;
  for (const int hours_ago : {1, 30, 24 * 10, 24 * 45, 24 * 70}) {
    const auto start = floor<milliseconds>(system_clock::now() - hours(hours_ago));
    write(fmt::format("logs/{:04}", hours_ago),
          app_start(std::to_string(hours_ago), start.time_since_epoch().count()) + app_end());
  }
  write("logs/no-start", ended({}));
  BOOST_TEST(ids("logs --start-app-time 90min") == "1;");
  BOOST_TEST(ids("logs --start-app-time 31h") == "1;30;");
  BOOST_TEST(ids("logs --start-app-time 1d") == "1;");
  BOOST_TEST(ids("logs --start-app-time 2") == "1;30;");
  BOOST_TEST(ids("logs --start-app-time 2w") == "1;30;240;");
  BOOST_TEST(ids("logs --start-app-time 2m") == "1;30;240;1080;");
}

BOOST_AUTO_TEST_CASE(other_flags_are_ignored_or_refused_with_what_to_use) {
  log("");
  BOOST_TEST(profile("--num-threads 4 --timeout 60 --platform emr --format=classic log") ==
             profile("--format=classic log"));
  for (const auto& [flag, hint] : {std::pair("--compare", "analyzer compare"),
                                   {"--generate-timeline", "-o NAME.html"},
                                   {"--generate-dot", "-o NAME.html"},
                                   {"--auto-tuner", "analyzer tune"},
                                   {"--worker-info w.yaml", "analyzer tune"},
                                   {"--driverlog d", "findings"},
                                   {"--num-output-rows many", "no whole number"},
                                   {"--filter-criteria 3-newest", "10-newest-filesystem"},
                                   {"--filter-criteria 0-newest-filesystem", "is not like"},
                                   {"--start-app-time 3y", "the units are"},
                                   {"--start-app-time 0d", "no period"}}) {
    BOOST_TEST(has(err(2, std::string("analyzer --plugin=spark log ") + flag), hint));
  }
  BOOST_TEST(has(err(2, "analyzer --plugin=spark --driverlog d"), "Name the event log"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_classic_test
