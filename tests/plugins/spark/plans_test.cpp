// The profiler's views of SQL plans.
#include "plugins/spark/log.hpp"

namespace spark_plans_test {
namespace {

std::string metric(int id, const std::string& name = "rows") {
  return fmt::format("{{'name':'{}','accumulatorId':{},'metricType':'sum'}}", name, id);
}

std::string with_metrics(const std::string& metrics) { return ",'metrics':[" + metrics + "]"; }

// Returns a node that gets a row in sql_plan_metrics_for_application once accumulator 1 is updated.
std::string count_with_noun(const std::string& name, const std::string& children = "") {
  return node(name, children, "", with_metrics(metric(1)));
}

std::string scan(const std::string& location, const std::string& schema,
                 const std::string& more = "") {
  return node("Scan parquet", "", location,
              fmt::format(",'metadata':{{'Location':'{}','ReadSchema':'struct<{}>'}}{}", location,
                          schema, more));
}

std::string driver_updates(int execution, const std::string& pairs) {
  return event("DriverAccumUpdates",
               fmt::format("'executionId':{},'accumUpdates':[{}]", execution, pairs));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark, SparkLog)

BOOST_AUTO_TEST_CASE(nodes_get_their_ids_as_in_sparks_ui) {
  const std::string exchange = count_with_noun("GpuExchange", count_with_noun("A"));
  const std::string subquery = count_with_noun("Subquery", count_with_noun("B"));
  const std::string inputs =
      node("InputAdapter", node("ShuffleQueryStage", exchange)) + "," +
      count_with_noun("ReusedExchange", exchange) + "," + node("GpuBroadcastQueryStage", exchange) +
      "," + subquery + "," + node("ReusedSubquery", subquery) + "," +
      count_with_noun("ReusedExchange", count_with_noun("Exchange", count_with_noun("C"))) + "," +
      node("TableCacheQueryStage", count_with_noun("D")) + "," + node("InputAdapter");
  log(query(0, count_with_noun("Top", count_with_noun("WholeStageCodegen (1)",
                                                      count_with_noun("Join", inputs)))) +
      job_start(0, {4}, 0) + stage_submitted(4) +
      ended({.stage = 4, .accumulables = update(1, "rows", "1")}));
  BOOST_TEST(rows("sql_to_stage_information", "'SQL Nodes(IDs)'") ==
             "Top(0),Join(2),ReusedExchange(7),Exchange(8),C(9),WholeStageCodegen (1)(1),"
             "GpuExchange(3),A(4),Subquery(5),B(6),D(10);");
  BOOST_TEST(rows("wholestagecodegen_mapping", "nodeID 'Child Node' 'Child NodeID'") ==
             "1 Join 2;1 ReusedExchange 7;1 Exchange 8;1 C 9;");
}

BOOST_AUTO_TEST_CASE(only_the_last_version_of_a_plan_counts) {
  log(query(3, scan("first", "a:int"), "old") +
      event("SQLAdaptiveExecutionUpdate",
            "'executionId':3,'physicalPlanDescription':'new\\n',"
            "'sparkPlanInfo':" +
                scan("last", "a:int")));
  BOOST_TEST(rows("data_source_information", "sqlID location") == "3 last;");
  BOOST_TEST(rows("plan_descriptions", "sqlID physicalPlanDescription") == "3 new\\n;");
}

BOOST_AUTO_TEST_CASE(a_plan_may_be_nested_1500_levels_deep) {
  std::string plan = scan("deep", "a:int");
  for (int i = 0; i < 1500; ++i) plan = node("Exchange", plan);
  log(query(0, plan));
  BOOST_TEST(rows("data_source_information", "nodeId location") == "1500 deep;");
  for (int i = 0; i < 600; ++i) plan = node("Exchange", plan);
  log(query(0, plan));
  BOOST_TEST(has(err(1, "analyzer --report=data_source_information log"), "line 3"));
}

BOOST_AUTO_TEST_CASE(plan_metrics_take_the_greater_of_the_tasks_and_the_driver) {
  const std::string metrics = metric(5) + "," + metric(4, "number of files") + "," + metric(3) +
                              "," + metric(2) + "," + metric(1);
  const auto task = [](int stage, int value) {
    return ended(
        {.id = value, .stage = stage, .accumulables = update(1, "rows", std::to_string(value))});
  };
  log(query(0, node("Scan", "", "", with_metrics(metrics))) + task(10, 1) + task(9, 8) +
      driver_updates(0, "[1,3],[1,2],[2,40],[2,10],[2,20],[2,30],[4,6]") +
      driver_updates(1, "[5,1]") + stage_completed(11, 0, 1, 2, ",'Accumulables':[{'ID':3}]"));
  BOOST_TEST(rows("sql_plan_metrics_for_application",
                  "accumulatorId name min median max total metricType stageIds") ==
             "1 rows 2 4 8 9 sum 9,10,11;2 rows 10 30 40 100 sum 9,10,11;"
             "3 rows 0 0 0 0 sum 9,10,11;4 number of files read 0 0 0 6 sum 9,10,11;");
}

BOOST_AUTO_TEST_CASE(sql_to_stage_has_the_longest_attempt_first) {
  log(job_start(0, {0, 1, 2, 3}, 7) + job_start(1, {1}, 8) + job_start(2, {0}) +
      stage_submitted(0) + stage_completed(1, 0, 2000, 2010) + stage_completed(1, 1, 2000, 2000) +
      stage_completed(2, 0, 2000, 2020));
  BOOST_TEST(
      rows("sql_to_stage_information", "sqlID jobID stageId stageAttemptId 'Stage Duration'") ==
      "7 0 2 0 20;7 0 1 0 10;8 1 1 0 10;7 0 1 1 0;8 1 1 1 0;7 0 0 0 ;");
}

BOOST_AUTO_TEST_CASE(data_sources_of_each_kind) {
  const std::string exchange =
      node("Exchange",
           scan("a", "x:int",
                with_metrics(metric(1, "scan time") + "," + metric(2, "size of files read"))));
  const std::string scans =
      exchange + "," + node("ReusedExchange", exchange) + "," +
      node("Scan HIVE db.t", "", "org.apache.hadoop.hive.ql.io.orc.OrcSerde") + "," +
      node("GpuBatchScan", "",
           "Format: csv, Location: Index[b], PushedFilters: [F(x), G(y)], ReadSchema: "
           "struct<y:int>") +
      "," + node("Scan JDBCRelation((select 1) t) [numPartitions=1]") + "," + node("BatchScan t");
  log(query(0, node("Union", scans)) + driver_updates(0, "[2,50]") +
      ended({.accumulables = update(1, "scan time", "7")}));
  BOOST_TEST(rows("data_source_information",
                  "nodeId format buffer_time scan_time data_size decode_time location "
                  "pushedFilters schema") ==
             "5 JDBC 0 0 0 0 (select 1) t unknown ;3 HiveORC 0 0 0 0 HiveTableRelation unknown ;"
             "2 unknown 0 7 50 0 a unknown x:int;2 unknown 0 7 50 0 a unknown x:int;"
             "4 csv(GPU) 0 0 0 0 b F(x) y:int;6 unknown 0 0 0 0 unknown unknown ;");
}

BOOST_AUTO_TEST_CASE(deltas_own_queries_are_left_out_of_the_aligned_ids) {
  const std::string local = node("LocalTableScan$");
  log(query(0, node("WholeStageCodegen", node("P")), "x_delta_log") +
      query(1, node("P"), "x_delta_log") + query(2, node("Execute MergeIntoCommandEdge")) +
      query(3, node("MergeIntoCommandEdge", node("P"))) + query(4, local) +
      query(5, node("P", local)) + query(6, node("P", local), "stats_parsed.numRecords") +
      query(7, node("NativeScan"), "Delta Table State") +
      query(8, node("Scan"), "Location: /checkpoint/1.parquet") +
      query(9, node("Scan"), "Location: /checkpoint\\n1.parquet"));
  BOOST_TEST(rows("sql_ids_cleaned_for_alignment", "sqlID") == "1;3;5;9;");
}

BOOST_AUTO_TEST_CASE(datasets_and_potential_problems_are_found) {
  const std::string udf = node("Project", "", "UDF(to_timestamp(x), minute(y))");
  log(query(0, node("Filter", udf, "second(x) hour(")) +
      query(1, node("MapElements ",
                    udf + "," + node("F", "", "x.apply") + "," + node("G", "", "$Lambda$\\n") +
                        "," + scan("l", "a:map<int,array<int>>"),
                    std::string(99, 'd') + " cut")) +
      query(2, scan("l", "a:array<decimal(1,0)>,b:struct<c:int,... array<"), "",
            ",'rootExecutionId':1"));
  BOOST_TEST(rows("sql_duration_and_executor_cpu_time_percent",
                  "RootSqlID sqlID 'Contains Dataset or RDD Op' 'Potential Problems'") ==
             " 0 false TIMEZONE second():UDF:TIMEZONE minute():TIMEZONE to_timestamp();"
             " 1 true NESTED COMPLEX TYPE;1 2 false ;");
  BOOST_TEST(rows("unsupported_sql_plan", "sqlID nodeID nodeDescription reason") ==
             "1 0 " + std::string(99, 'd') +
                 " Contains Dataset or RDD;1 2 x.apply Contains Dataset or RDD;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_plans_test
