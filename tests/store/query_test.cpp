#include "store/query_names.hpp"
#include "support/drawn.hpp"

namespace store_query_test {

BOOST_FIXTURE_TEST_SUITE(query, Drawn)

BOOST_AUTO_TEST_CASE(the_tables_span_runs_of_mixed_formats) {
  BOOST_TEST(query("SELECT plugin, count(*), sum(status = 'failed'), count(locality) FROM events "
                   "JOIN runs USING (run) WHERE kind = 'task' GROUP BY 1",
                   "$TOIL $SPARK $DUCC") == "ducc 240 2 0;spark 24 0 24;toil 21 1 0;");
  BOOST_TEST(query("SELECT (SELECT count(*) FROM toil_jobs), (SELECT count(*) FROM spark_stages)",
                   "$TOIL $SPARK") == "21 11;");
  BOOST_TEST(query("SELECT kind, group_name, evidence ->> 'suggested_cores' FROM findings LIMIT 1",
                   "$TOIL") == "overprovisioned Align 1;");
}

BOOST_AUTO_TEST_CASE(the_hosts_tables_are_there_whatever_the_format_records) {
  const Ran ran =
      run("analyzer query 'SELECT count(wall_ns) AS n FROM scaling' --format=tsv $TOIL");
  BOOST_TEST(ran.out == "n\n0\n");
  BOOST_TEST(
      has(ran.err, "note: ../plugins/toil/sample/jobstore: no report 'scaling': it does not"));
  quiet("analyzer --plugin=toil --raw $TOIL > raw.json");
  BOOST_TEST(
      has(err(0, "analyzer query 'SELECT * FROM events' raw.json"), "raw.json: it has totals"));
}

BOOST_AUTO_TEST_CASE(a_table_is_whole_even_if_it_is_the_only_one_named) {
  quiet(
      "cp -r $DUCC job; for f in $(find job -name 'work-item-status*'); do truncate -s 2000 $f; "
      "done");
  for (const std::string input : {"$TOIL", "job"}) {
    out("analyzer " + input + " -o run.db");
    for (const std::string& table :
         analyzer::split(edit("run.db", "SELECT name FROM sqlite_schema"), '\n')) {
      const std::string sql = "SELECT * FROM " + table;
      BOOST_TEST((query(sql, input) == query(sql, "run.db")), input << ": " << sql);
    }
  }
}

BOOST_AUTO_TEST_CASE(only_the_tables_that_are_named_are_built) {
  BOOST_TEST(query("SELECT 'drawn_my_notes', events FROM runs -- drawn_my_notes", "lazy") ==
             "drawn_my_notes 0;");
  BOOST_TEST(has(err(1, "analyzer query 'SELECT 1 FROM drawn_my_notes' lazy"), "was asked for"));
}

BOOST_AUTO_TEST_CASE(a_table_is_found_wherever_sql_allows_one) {
  for (const auto& [sql, tables] : {
           std::pair("SELECT run, events, 'from x' /* from y */ FROM runs", "runs"),
           {R"(SELECT 1 FROM "A" a, [b], `c` LEFT JOIN 'd' ON f(a.x, z), main.e GROUP BY 1, z)",
            "a b c d main e"},
           {"SELECT (SELECT 1 FROM a), z FROM (SELECT y, z FROM b), ((c JOIN d), e)", "a b c d e"},
           {"WITH t AS (SELECT 1 FROM a), u AS (SELECT 2) SELECT x, z FROM t UNION SELECT 1, z",
            "a t"},
           {"SELECT x IS DISTINCT FROM z, x IN (z, y), x IN a FROM b ORDER BY 1, z", "a b"},
           {"SELECT 1 FROM a window, b WHERE x LIMIT 1, z", "a b"},
       }) {
    BOOST_TEST(analyzer::join(analyzer::names_in(sql).tables, " ") == tables);
  }
}

BOOST_AUTO_TEST_CASE(a_column_is_filled_however_the_query_gets_at_it) {
  const std::string row = R"(b  c 9007199254740993 1;a 5  2.0 0;)";
  BOOST_TEST(query(R"(SELECT Run_, "GROUP_NAME", [group_name_], _rowid__, ok FROM drawn_my_notes)",
                   "untimed") == row);
  BOOST_TEST(query("SELECT n.* FROM drawn_my_notes n", "untimed") ==
             "untimed b  c 9007199254740993 1;untimed a 5  2.0 0;");
  BOOST_TEST(
      query("SELECT count(*) FROM reports NATURAL JOIN report_columns WHERE report = 'my-notes'",
            "untimed") == "5;");
  BOOST_TEST(query("SELECT count(*) FROM settings NATURAL JOIN settings AS again", "$TOIL") ==
             query("SELECT count(*) FROM settings", "$TOIL"));
  BOOST_TEST(query("SELECT name FROM pragma_table_info('toil_jobs') LIMIT 1", "$TOIL") == "run;");
}

BOOST_AUTO_TEST_CASE(median_and_percentile_take_the_element_at_a_rank) {
  const std::string numbers =
      "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 1000) ";
  BOOST_TEST(
      query(numbers +
                "SELECT median(x), percentile(x, 0), percentile(x, 99.9), percentile(x, 100), "
                "median(x / 4.0), median(NULL), median(x + 9007199254740993) FROM n",
            "lazy") == "500 1 999 1000 125.0  9007199254741493;");
  BOOST_TEST(query(numbers + "SELECT median(x * x) OVER (ROWS 2 PRECEDING) FROM n LIMIT 5",
                   "lazy") == "1;1;4;9;16;");
  BOOST_TEST(has(err(2, "analyzer query 'SELECT percentile(1, 101)' lazy"), "from 0 to 100"));
  BOOST_TEST(has(err(2, "analyzer query 'SELECT median(name) FROM runs' lazy"), "got a text"));
  BOOST_TEST(has(err(0, "analyzer query 'SELECT percentile(1, 0.95)' lazy"), "not to 1"));
}

BOOST_AUTO_TEST_CASE(the_answer_comes_in_every_table_format) {
  const std::string ask =
      R"(analyzer query "SELECT '=' || group_name AS g, max_ns, 1.5 AS r FROM groups" $TOIL --limit=1 )";
  BOOST_TEST(quiet(ask + "--format=csv --order-by=g:desc") ==
             "g,max_ns,r\n'=SplitReads,729066133,1.5\n");
  BOOST_TEST(has(quiet(ask), "=Align  10.7 s  1.5\n"));
  BOOST_TEST(has(quiet(ask + "--format=markdown"), "| =Align | 10.7 s | 1.5 |"));
  BOOST_TEST(
      has(quiet(ask + "--format=json"), R"({"name": "max_ns", "type": "integer", "unit": "ns"})"));
  BOOST_TEST(has(quiet(ask + "--format=html"), R"("rows":[["=Align",)"));
  quiet(ask + "-o answer.db");
  BOOST_TEST(edit("answer.db", "SELECT g, r FROM query") == "=Align|1.5\n");
  const std::string mixed = "analyzer query \"VALUES (1), (2.5), ('x')\" lazy --format=json";
  BOOST_TEST(has(quiet(mixed), R"(["2.5"])"));
}

BOOST_AUTO_TEST_CASE(a_slice_applies_before_the_query) {
  BOOST_TEST(query("SELECT count(*) FROM events", "$TOIL") == "36;");
  const Ran ran =
      run("analyzer query 'SELECT (SELECT count(*) FROM events) || \"x\" FROM (SELECT count(*) AS "
          "x FROM toil_jobs)' "
          "--where group=Align $TOIL --format=tsv | tail -n 1");
  BOOST_TEST(ran.out == "621\n");
  BOOST_TEST(has(ran.err, "leave a plugin's own reports whole"));
}

BOOST_AUTO_TEST_CASE(a_mistake_is_named_and_nothing_is_written) {
  for (const auto& [sql, cause] : {
           std::pair("SELECT 1,\n  FROM runs", "line 2, column 3: near \"FROM\": syntax error"),
           {"SELECT group FROM events", "is group_name in SQL"},
           {"SELECT \"totl_ns\" FROM groups", "did you mean 'total_ns'"},
           {"SELECT * FROM evnts", "did you mean 'events'"},
           {"SELECT * FROM spark_stages", "no input gives the table spark_stages"},
           {"SELECT sum(start_ns) FROM events", "total() adds as reals"},
           {"SELECT 1; SELECT 2", "one statement"},
           {"-- nothing", "one statement"},
           {"SELECT ?", "has a parameter"},
           {"DELETE FROM events RETURNING name", "can only read"},
           {"ATTACH 'made.db' AS other", "can only read"},
           {"VACUUM INTO 'made.db'", "can only read"},
           {"SELECT load_extension('x')", "not authorized"},
       }) {
    write("sql", sql);
    BOOST_TEST(has(err(2, "analyzer query -- \"$(cat sql)\" $TOIL"), cause));
  }
  BOOST_TEST(!std::filesystem::exists(path("made.db")));
  BOOST_TEST(has(err(2, "analyzer query 'SELECT 1' lazy -o lazy"), "it is an input"));
  BOOST_TEST(has(err(2, "analyzer query 'SELECT 1'"), "no INPUT"));
}

BOOST_AUTO_TEST_CASE(an_unusable_input_leaves_the_others) {
  const Ran ran =
      run("analyzer query 'SELECT input, (SELECT tasks FROM runs) FROM errors' absent $TOIL "
          "--format=tsv");
  BOOST_TEST(ran.code == 1);
  BOOST_TEST(has(ran.out, "\nabsent\t21\n"));
}

BOOST_AUTO_TEST_CASE(each_query_in_the_docs_answers) {
  quiet("analyzer $TOIL $SPARK $DUCC $BIGSLICE $HCCL -o all.db");
  const std::string docs = file_bytes(SOURCE_DIR "/docs/sql.md");
  std::vector<std::string> answers;
  for (auto at = docs.find("```sql\n"); at != std::string::npos; at = docs.find("```sql\n", at)) {
    at += 7;
    answers.push_back(query(docs.substr(at, docs.find("```", at) - at), "all.db"));
  }
  const std::vector<std::string> expected{"ducc failed 3025799000000",
                                          "failures 1 283907000000;",
                                          "inv1_reduce_map@16:5 https://worker-2",
                                          "inv1/reduce_map 7124284000 55074852000",
                                          "192.0.2.23 27 2.6;",
                                          "192.0.2.23 error 1 4640000000;",
                                          "bigslice 0 47;bigslice 1 17;",
                                          "Align 2.0 0.6;",
                                          "rank 0 rank 4 18.7;",
                                          "3 csv at Jobs.java:68 231287;"};
  BOOST_TEST_REQUIRE(answers.size() == expected.size());
  for (std::size_t i = 0; i < answers.size(); ++i) BOOST_TEST(has(answers[i], expected[i]));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace store_query_test
