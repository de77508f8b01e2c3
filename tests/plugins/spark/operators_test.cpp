// How Spark's plans become operators and stage labels, and the findings on real logs.
#include <fmt/ranges.h>

#include "plugins/spark/log.hpp"

namespace spark_operators_test {
namespace {

struct Meter {
  std::string name;
  int id;
  std::string type = "sum";
};

std::string metered(const std::string& name, const std::vector<Meter>& meters,
                    const std::string& children = "", const std::string& description = "",
                    const std::string& more = "") {
  std::vector<std::string> listed;
  for (const auto& [meter, id, type] : meters) {
    listed.push_back(
        fmt::format("{{'name':'{}','accumulatorId':{},'metricType':'{}'}}", meter, id, type));
  }
  return node(name, children, description,
              fmt::format(",'metrics':[{}]{}", fmt::join(listed, ","), more));
}

Meter rows_as(int id) { return {"number of output rows", id}; }

using Totals = std::vector<std::pair<int, std::int64_t>>;

std::string totals_text(const Totals& totals) {
  std::vector<std::string> listed;
  for (const auto& [id, value] : totals)
    listed.push_back(fmt::format("{{'ID':{},'Name':'m','Value':'{}'}}", id, value));
  return fmt::format("{}", fmt::join(listed, ","));
}

// Returns the events of a job with one stage, which has one task of 6 s.
std::string ran(int stage, int execution, const Totals& totals) {
  return job_start(stage, {stage}, execution) + ended({.id = stage, .stage = stage, .ms = 6000}) +
         stage_completed(stage, 0, 2000, 8000, ",'Accumulables':[" + totals_text(totals) + "]") +
         job_end(stage, 8000);
}

std::string scan_of(const std::string& format, int id) {
  return metered("Scan " + format + " ", {rows_as(id), {"size of files read", id + 1, "size"}}, "",
                 "",
                 ",'metadata':{'Location':'InMemoryFileIndex(2 paths)[s3://b/sales/day=1, "
                 "s3://b/sales/day=2]'}");
}

std::string fixture(const std::string& name) { return "$SOURCE/docs/examples/" + name + ".zstd"; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark_operators, SparkLog)

BOOST_AUTO_TEST_CASE(each_node_has_its_rows_time_stages_and_inputs) {
  const std::string exchange = metered("Exchange",
                                       {{"shuffle records written", 3},
                                        {"shuffle write time", 4, "nsTiming"},
                                        {"fetch wait time", 5, "timing"}},
                                       scan_of("parquet", 1));
  const std::string join =
      metered("SortMergeJoin", {rows_as(6)},
              node("InputAdapter", exchange) + "," + node("ReusedExchange", exchange),
              "SortMergeJoin [a#1L], [b#22], Inner");
  log(query(0,
            metered("WholeStageCodegen (1)", {{"duration", 7, "timing"}}, node("Project", join))) +
      event("DriverAccumUpdates", "'executionId':0,'accumUpdates':[[2,4096]]") +
      ran(0, 0, {{1, 10}, {3, 10}, {4, 7}}) + ran(1, 0, {{5, 2}, {6, 35}, {7, 9}}) +
      query_end(0, 8000));
  BOOST_TEST(
      rows("operators", "operator name rows_in rows_out time_ns data_bytes stages inputs") ==
      "node 0 of query 0 WholeStageCodegen (1)   9000000  stage 1.0 ;"
      "node 3 of query 0 Exchange 10 10 2000007  stage 0.0, stage 1.0 node 4 of query 0;"
      "node 1 of query 0 Project 35 35   stage 1.0 node 2 of query 0;"
      "node 2 of query 0 SortMergeJoin 20 35   stage 1.0 node 3 of query 0, node 3 of query 0;"
      "node 4 of query 0 Scan parquet  10  4096 stage 0.0 ;");
  BOOST_TEST(has(rows("operators", "fused_into detail"), "node 0 of query 0 [a], [b], Inner;"));
  BOOST_TEST(rows("groups", "group label") == "stage 0.0 scan sales;stage 1.0 join;");
}

BOOST_AUTO_TEST_CASE(the_last_version_of_a_plan_holds_whatever_else_is_wanted) {
  const auto update = [](int id, const std::string& plan) {
    return event("SQLAdaptiveExecutionUpdate",
                 fmt::format("'executionId':{},'physicalPlanDescription':'text','sparkPlanInfo':{}",
                             id, plan));
  };
  log(query(0, node("First")) + update(0, node("Second")) + update(0, node("Last")) +
      query_end(0, 8000) + query(1, node("First")) + update(1, node("Open")));
  for (const std::string more : {"", ",plan_descriptions", ",data_source_information"}) {
    BOOST_TEST(quiet("analyzer log --format=tsv --report=operators" + more +
                     " | grep ^query.[01] | cut -f3") == "Last\nOpen\n");
  }
  log(query(0, node("First")) + update(0, node("Bad", "7")) + query_end(0, 8000));
  const Ran damaged = run("analyzer log --report=operators --format=tsv | cut -f3");
  BOOST_TEST(damaged.out == "name\nFirst\n");
  BOOST_TEST(has(damaged.err, "log: line 4, byte "));
}

BOOST_AUTO_TEST_CASE(gpu_and_photon_nodes_have_other_metrics) {
  const std::string gpu = metered(
      "GpuColumnarExchange", {{"shuffle records written", 3}},
      metered(
          "GpuScan parquet ", {{"output rows", 1}, {"op time", 2, "nsTiming"}}, "",
          "GpuFileGpuScan parquet [a#1] Location: InMemoryFileIndex[hdfs://h/t], ReadSchema: x"));
  const std::string photon =
      metered("PhotonScan parquet shop.sales", {rows_as(4),
                                                {"rows scanned", 5},
                                                {"cumulative time", 6, "nsTiming"},
                                                {"exclusive time", 7, "nsTiming"}});
  log(query(0, gpu) + ran(0, 0, {{1, 500}, {2, 70}, {3, 2}}) + query(1, photon) +
      ran(1, 1, {{4, 8}, {5, 9}, {6, 99}, {7, 11}}));
  BOOST_TEST(rows("operators", "name source rows_in rows_out time_ns") ==
             "GpuScan parquet hdfs://h/t  500 70;PhotonScan parquet shop.sales shop.sales 9 8 "
             "11;GpuColumnarExchange  500 500 ;");
}

BOOST_AUTO_TEST_CASE(sources_are_tables_or_paths) {
  const auto source = [&](const std::string& name, const std::string& description) {
    log(query(0, node(name, "", description)));
    return rows("operators", "source");
  };
  BOOST_TEST(source("Scan In-memory table orders", "") == ";");
  BOOST_TEST(source("Execute InsertIntoX", "Execute InsertIntoX InsertIntoX file:/out, false") ==
             "file:/out;");
  BOOST_TEST(source("Scan hive db.t", "") == "db.t;");
  BOOST_TEST(source("BatchScan ice.db.t", "") == "ice.db.t;");
  BOOST_TEST(
      source("BatchScan csv file:/d",
             "BatchScan csv file:/d[a#1] CSVScan Location: InMemoryFileIndex(1 paths)[file:/d]") ==
      "file:/d;");
  BOOST_TEST(source("Scan JDBCRelation((select 1) x) [numPartitions=1] ", "") == "(select 1) x;");
  BOOST_TEST(source("Scan ExistingRDD Delta Table State #9", "") == ";");
  BOOST_TEST(source("Execute InsertIntoHiveTable", "Execute InsertIntoHiveTable `db`.`t`, serde") ==
             "db.t;");
}

BOOST_AUTO_TEST_CASE(a_path_that_is_cut_short_is_taken_from_the_plans_text) {
  const auto scan = [](const std::string& column) {
    return node("GpuScan parquet ", "",
                "GpuFileGpuScan parquet [" + column +
                    ",x#9] Location: InMemoryFileIndex[s3://lo..., ReadSchema: x");
  };
  log(query(
      0, node("Union", scan("a#1") + "," + scan("a#2") + "," + scan("a#3")),
      R"(\n(1) Scan\nOutput [2]: [a#1, x#9]\nLocation: InMemoryFileIndex [s3://long/one]\n)"
      R"(\n(2) Scan\nOutput [2]: [a#2, x#9]\nLocation: InMemoryFileIndex [s3://long/two]\n)"));
  BOOST_TEST(rows("operators", "source") == ";s3://long/one;s3://long/two;s3://lo...;");
}

BOOST_AUTO_TEST_CASE(a_stage_that_the_plan_does_not_know_goes_by_its_rdds) {
  const std::string rdds =
      R"(,'RDD Info':[{'Scope':'{\'name\':\'Exchange\'}'},{'Scope':'{\'name\':\'GpuHashAggregate\'}'},)"
      R"({'Scope':'{\'name\':\'GpuScan parquet db.sales\'}'}])";
  log(query(0, node("Project")) + job_start(0, {0}, 0) + ended({}) +
      stage_completed(0, 0, 2000, 3000, rdds));
  BOOST_TEST(rows("groups", "label") == "scan sales, aggregate;");
}

BOOST_AUTO_TEST_CASE(a_nested_query_and_a_cached_plan_count_once) {
  const std::string scan = scan_of("csv", 1);
  log(query(0, node("Command", scan)) + query(1, scan, "", ",'rootExecutionId':0") +
      ran(0, 1, {{1, 10}}) + query_end(1, 8000) + query_end(0, 8000) +
      query(2, node("InMemoryTableScan", scan)) + query_end(2, 8000));
  BOOST_TEST(out("analyzer log --report=operators --format=tsv | grep 'Scan csv' | cut -f1,6") ==
             "query 1\t10\nquery 0\t\nquery 2\t\n");
  BOOST_TEST(has(rows("breakdown", "group share"), "query 1 1.0;query 0 0.0;"));
}

BOOST_AUTO_TEST_CASE(a_subtree_that_photon_shows_twice_ran_once) {
  const std::string scan =
      metered("PhotonScan parquet t", {rows_as(1), {"exclusive time", 2, "nsTiming"}});
  log(query(0, node("PhotonUnion", scan + "," + scan)) + ran(0, 0, {{1, 10}, {2, 5}}));
  BOOST_TEST(rows("operators", "rows_out time_ns stages") == "10 5 stage 0.0;20  stage 0.0;10  ;");
}

BOOST_AUTO_TEST_CASE(text_is_read_again_whatever_the_filter_but_parquet_may_be_read_in_parts) {
  const auto findings_of = [&](const std::string& format) {
    std::string events;
    for (int i = 0; i < 3; ++i) {
      events += query(i, scan_of(format, 2 * i)) +
                ran(i, i, {{2 * i, 100 + i}, {2 * i + 1, 1 << 30}}) + query_end(i, 8000);
    }
    log(events);
    return rows("findings", "kind advice");
  };
  BOOST_TEST(has(findings_of("json"), "repeated_work Merge these queries"));
  BOOST_TEST(lacks(findings_of("parquet"), "repeated_work"));
}

BOOST_AUTO_TEST_CASE(a_stage_that_never_ended_has_the_totals_of_its_last_task) {
  const std::string dying = query(0, scan_of("csv", 1)) + job_start(0, {0}, 0) +
                            stage_submitted(0) + ended({.accumulables = totals_text({{1, 10}})}) +
                            ended({.id = 1, .accumulables = totals_text({{1, 25}})});
  write("log", app_start("first") + query(0, scan_of("csv", 1)) + ran(0, 0, {{1, 99}}) + app_end() +
                   app_start() + dying);
  const Ran both = run("analyzer log --report=operators --format=tsv | cut -f6");
  BOOST_TEST(both.out == "rows_out\n99\n25\n");
  BOOST_TEST(std::ranges::count(both.err, '\n') == 1);
}

BOOST_AUTO_TEST_CASE(a_stage_may_end_after_its_failed_query) {
  log(query(0, scan_of("csv", 1)) + job_start(0, {0}, 0) + stage_submitted(0) + ended({}) +
      query_end(0, 7000) +
      stage_completed(0, 0, 2000, 8000, ",'Accumulables':[" + totals_text({{1, 12}}) + "]"));
  BOOST_TEST(rows("operators", "rows_out") == "12;");
  BOOST_TEST(rows("groups", "label") == "scan sales;");
}

BOOST_AUTO_TEST_CASE(advice_names_a_joins_keys_or_says_that_it_has_none) {
  const auto advice_on = [&](const std::string& type, const std::string& arguments) {
    const std::string join =
        metered(type, {rows_as(2)}, metered("Range", {rows_as(1)}), type + " " + arguments);
    log(query(0, metered("Filter", {rows_as(3)}, join)) +
        ran(0, 0, {{1, 10}, {2, 9'000'000}, {3, 10}}));
    return rows("findings", "advice");
  };
  BOOST_TEST(has(advice_on("GpuShuffledSymmetricHashJoin", "Inner, [a#1L], [b#2L]"),
                 "The join on [a] matches"));
  BOOST_TEST(has(advice_on("CartesianProduct", ""), "This join has no keys"));
}

BOOST_AUTO_TEST_CASE(a_comparison_pairs_the_scans_of_one_table) {
  const std::string pairs =
      cells("compare " + fixture("row_explosion-before") + " " + fixture("row_explosion-after"),
            "changes", "label base_group");
  BOOST_TEST(has(pairs, "scan calendar stage 4.0;"));
  BOOST_TEST(has(pairs, "scan sales stage 5.0;"));
}

BOOST_AUTO_TEST_CASE(a_stage_without_a_plan_keeps_its_call_site) {
  log(ran(0, -1, {}));
  BOOST_TEST(rows("groups", "label") == "map;");
  BOOST_TEST(rows("operators", "query") == "");
}

BOOST_AUTO_TEST_CASE(the_screen_names_the_costliest_query_before_the_findings) {
  const std::string screen = quiet("analyzer $SPARK");
  BOOST_TEST(screen.find("query 0 (") < screen.find("Findings"));
  BOOST_TEST(has(screen, "scan sales, join"));
}

BOOST_AUTO_TEST_CASE(following_the_advice_removed_each_finding_on_real_spark) {
  for (const auto& [kind, advice] :
       {std::pair<std::string, const char*>("row_explosion", "Do the later join"),
        {"repeated_work", "FILTER (WHERE"},
        {"small_files", "repartition() with the partitionBy() columns"}}) {
    const std::string before = fixture(kind + "-before"), after = fixture(kind + "-after");
    const std::string first =
        out("analyzer --report=findings --format=tsv " + before + " | sed -n 2p");
    BOOST_TEST((first.starts_with(kind + "\twarning") || first.starts_with(kind + "\tcritical")),
               first);
    BOOST_TEST(has(first, advice));
    BOOST_TEST(lacks(cells(after, "findings", "kind"), kind));
    BOOST_TEST(std::stod(cells(after, "overview", "wall_ns")) <
               0.7 * std::stod(cells(before, "overview", "wall_ns")));
  }
}

BOOST_AUTO_TEST_CASE(a_comparison_follows_a_finding_on_an_operator) {
  const std::string before = fixture("repeated_work-before"),
                    after = fixture("repeated_work-after");
  const auto changes = [&](const std::string& base, const std::string& now) {
    return cells("compare " + base + " " + now, "finding_changes", "change kind");
  };
  out("zstd -dc " + before +
      R"( | sed -E 's/("executionId":|execution.id":")1/\17/g' > renumbered)");
  BOOST_TEST(has(cells("renumbered", "findings", "group"), "of query 7"));
  BOOST_TEST(changes(before, "renumbered") == "");
  BOOST_TEST(has(changes(before, after), "vanished repeated_work;"));
  BOOST_TEST(has(quiet("analyzer compare --price=3600 " + before + " " + after), "Price: "));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_operators_test
