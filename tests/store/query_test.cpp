// Which tables a query needs, and the queries in the docs. tests/cases/query.case has the rest.
#include "store/query.hpp"

#include "support/drawn.hpp"

namespace store_query_test {

BOOST_FIXTURE_TEST_SUITE(query, Drawn)

BOOST_AUTO_TEST_CASE(a_table_is_whole_even_if_it_is_the_only_one_named) {
  quiet(
      "cp -r $DUCC job; for f in $(find job -name 'work-item-status*'); do truncate -s 2000 $f; "
      "done");
  for (const std::string input : {"$TOIL", "job"}) {
    out("analyzer " + input + " -o run.db");
    for (const std::string& table : analyzer::split(
             edit("run.db", "SELECT name FROM sqlite_schema WHERE name != 'model'"), '\n')) {
      const std::string sql = "SELECT * FROM " + table;
      BOOST_TEST((query(sql, input) == query(sql, "run.db")), input << ": " << sql);
    }
  }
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
