// No command or format may show a secret from an input. Every secret here is made up.
#include "base/secrets.hpp"

#include "plugins/spark/log.hpp"

namespace verdicts_secrets_test {
namespace {

// Returns the text with <> in place of each mask.
std::string shown(std::string text) {
  for (std::size_t at = 0; (at = text.find(analyzer::secret_mask)) != std::string::npos;) {
    text.replace(at, analyzer::secret_mask.size(), "<>");
  }
  return text;
}

struct Leaky : SparkLog {
  // Writes the log of a failed run, with this text in every field that takes free text.
  void log_with(const std::string& text, const std::string& settings = "") const {
    const std::string reason = "'ExceptionFailure','Class Name':'E','Description':'" + text + "'";
    log(properties(settings + "'spark.a':'" + text + "'",
                   ",'System Properties':{'sun.java.command':'" + text + "'}") +
        executor_added("1", 1) +
        query(0, node("Scan", "", text), text, ",'description':'" + text + "'") +
        job_start(0, {0}, 0) + stage_submitted(0) + ended({.reason = reason}) +
        stage_completed(0, 0, 2000, 2100, ",'Failure Reason':'" + text + "'") +
        job_end(0, 2100, text) + query_end(0, 2200, ",'errorMessage':'" + text + "'"));
  }

  // Returns everything that the commands and formats print about the input.
  std::string every_output(const std::string& input) const {
    return out("exec 2>&1; in=" + input +
               "; rm -rf o; mkdir o; analyzer $in;"
               "for f in text json csv tsv markdown html; do analyzer $in --report=all --format=$f;"
               " analyzer compare $SPARK $in --format=$f; analyzer fleet $in --format=$f; done;"
               "analyzer $in --format=trace; analyzer $in --format=classic;"
               "analyzer $in -o o/r.db; strings o/r.db; analyzer fleet map $in;"
               "analyzer query 'SELECT * FROM events' $in --format=csv; true");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(secrets, Leaky)

BOOST_AUTO_TEST_CASE(only_the_secret_is_masked_within_a_text) {
  const std::pair<std::string, std::string> cases[] = {
      {"-Xmx4g -Ddb.password=FAKE1 -Da=b", "-Xmx4g -Ddb.password=<> -Da=b"},
      {R"(PlainLoginModule required username="me" password="FAKE 1";)",
       R"(PlainLoginModule required username="me" password="<>";)"},
      {"postgresql://me:FA/K@E1@db:5432/x", "postgresql://me:<>@db:5432/x"},
      {"https://a.example/b?sv=2021&sig=FAKE%2B1&se=2030",
       "https://a.example/b?sv=2021&sig=<>&se=2030"},
      {"https://a.example/b?X-Amz-Signature=FAKE1&x=1",
       "https://a.example/b?X-Amz-Signature=<>&x=1"},
      {"jdbc:sqlserver://db;user=me;password=FAKE1;encrypt=true",
       "jdbc:sqlserver://db;user=me;password=<>;encrypt=true"},
      {"jdbc:oracle:thin:me/FAKE1@db:1521/x", "jdbc:oracle:thin:me/<>@db:1521/x"},
      {"AccountName=a;AccountKey=FAKE1==;EndpointSuffix=b",
       "AccountName=a;AccountKey=<>;EndpointSuffix=b"},
      {"curl -H 'Authorization: Bearer FAKE1' x", "curl -H 'Authorization: Bearer <>' x"},
      {"Authorization: Basic RkFLRQ==", "Authorization: Basic <>"},
      {"tool --api-key FAKE1 --input a", "tool --api-key <> --input a"},
      {"PGPASSWORD=FAKE1 psql", "PGPASSWORD=<> psql"},
      {R"({"passwd": "FAKE1", "user": "me"})", R"({"passwd": "<>", "user": "me"})"},
      {"OPTIONS (user 'me', password 'FAKE1')", "OPTIONS (user 'me', password '<>')"},
      {"Map(user -> me, password -> FAKE1, a -> b)", "Map(user -> me, password -> <>, a -> b)"},
      {"a -----BEGIN PRIVATE KEY-----\nFAKE\n1\n-----END PRIVATE KEY----- b",
       "a -----BEGIN PRIVATE KEY-----\n<>\n-----END PRIVATE KEY----- b"},
      {"postgresql://me@corp.com:FAKE1@db", "postgresql://me@corp.com:<>@db"},
      {"https://FAKE567890123456789012@git.example/x", "https://<>@git.example/x"},
      {"url=a%3Fpassword%3DFAKE1%26b", "url=a%3Fpassword%3D<>%26b"},
      {"connect(PASSWORD => 'FAKE1')", "connect(PASSWORD => '<>')"},
      {R"({"name":"DB_PASSWORD","value":"FAKE1"})", R"({"name":"DB_PASSWORD","value":"<>"})"},
      {"beeline -n me -p FAKE1 -e x", "beeline -n me -p <> -e x"},
      {"token='FAKE1...\npassword='FAKE2' a", "token='<>'<>' a"},
      {"export SHOP_KEY=FAKE1", "export SHOP_KEY=<>"},
      {"denied for AKIA" + std::string(16, 'X') + ".", "denied for <>."}};
  for (const auto& [text, wanted] : cases) {
    const std::string once = analyzer::masked(text);
    BOOST_TEST(shown(once) == wanted);
    BOOST_TEST(analyzer::masked(once) == once);
  }
}

BOOST_AUTO_TEST_CASE(text_that_only_speaks_of_secrets_stays_whole) {
  for (const std::string text :
       {"hdfs://node:8020/user/me@corp/x", "Project [password#12, token#13]",
        "struct<password:string,token:int>", "Join (token#1 = token#2)", "partition key=country",
        "Invalid token: expected a number", "password authentication failed for user me",
        "-Dpassword.file=/etc/app/pw.txt", "max_tokens=512", "docker://ubuntu:22.04@sha256:ab12",
        "first_pass=align", "rows identified by customer_id",
        "Duplicate key: 550e8400-e29b-41d4-a716-446655440000",
        "InvalidToken: token (HDFS_DELEGATION_TOKEN 12)", "pwd=/home/u/Work",
        "password=${DB_PASSWORD}"}) {
    BOOST_TEST(analyzer::masked(text) == text);
  }
}

BOOST_AUTO_TEST_CASE(a_setting_is_judged_by_its_name) {
  const analyzer::Secrets secrets;
  for (const char* name : {"fs.azure.account.key.a.dfs.core.windows.net", "fs.azure.sas.b.a.net",
                           "service.account.private.key", "env.SERVICE_API_KEY", "env.OTHER_KEY",
                           "catalog.lake.credential", "db.passwd", "env.DB_PASS_PROD",
                           "env.GITHUB_PAT", "x.credentials.json", "clientSecret"}) {
    BOOST_TEST(shown(secrets.in_setting(name, "FAKE").value_or("")) == "<>", name);
  }
  for (const auto& [name, value] :
       {std::pair("aws.credentials.provider", "org.example.Provider"),
        std::pair("authenticate.secret.file", "/etc/secret"), std::pair("partition.key", "day"),
        std::pair("security.credentials.hive.enabled", "true")}) {
    BOOST_TEST(!secrets.in_setting(name, value), name);
  }
}

BOOST_AUTO_TEST_CASE(no_command_and_no_format_shows_a_secret) {
  log_with("jdbc:mysql://db/shop?password=FAKE1&ssl=on");
  const std::string all = every_output("log");
  BOOST_TEST(has(shown(all), "jdbc:mysql://db/shop?password=<>&ssl=on"));
  BOOST_TEST(lacks(all, "FAKE"));
  BOOST_TEST(lacks(
      out("analyzer --plugin=spark --csv --print-plans --output-directory o log; cat o/*/*/*"),
      "FAKE"));
}

BOOST_AUTO_TEST_CASE(a_logs_own_patterns_apply) {
  log_with("card=FAKE1 of FAKE-77",
           "'spark.redaction.regex':'(?i)card','spark.sql.redaction.string.regex':'FAKE-[0-9]+',"
           "'spark.my.card':'FAKE2',");
  BOOST_TEST(lacks(out("analyzer log --report=all --format=json | grep -v redaction"), "FAKE"));
  log_with("a", "'spark.redaction.regex':'(?<=a)b',");
  BOOST_TEST(has(err(0, "analyzer log"), "spark.redaction.regex"));
}

BOOST_AUTO_TEST_CASE(a_settings_secret_is_masked_where_it_recurs_without_its_name) {
  log_with("login with FAKE12345 was refused", "'spark.db.password':'FAKE12345',");
  BOOST_TEST(lacks(every_output("log"), "FAKE"));
  log(properties("", ",'Hadoop Properties':{'fs.azure.account.key.a':'FAKE12345'}") +
      query(0, node("Scan"), "", ",'modifiedConfigs':{'db.password':'FAKE67890'}") +
      query_end(0, 2000, ",'errorMessage':'bad FAKE12345 or FAKE67890'"));
  BOOST_TEST(shown(rows("overview", "cause")) == "bad <> or <> (query 0);");
}

BOOST_AUTO_TEST_CASE(a_secret_in_a_plan_is_masked_even_if_it_looks_like_an_expression_id) {
  log(properties("'spark.api.token':'FAKE1#7FAKE2345'") +
      query(0, node("Filter", "", "Filter (key#3 = FAKE1#7FAKE2345)")) + query_end(0, 8000));
  BOOST_TEST(lacks(every_output("log"), "FAKE"));
}

BOOST_AUTO_TEST_CASE(other_plugins_are_covered_without_their_help) {
  write("trace",
        R"([{"ph":"X","name":"GET https://me:FAKE1@host/x","ts":1,"dur":5,"pid":1,"tid":1,)"
        R"("args":{"api_key":"FAKE2","command":"run --password FAKE3"}}])");
  const std::string all = every_output("trace");
  BOOST_TEST(has(shown(all), "https://me:<>@host/x"));
  BOOST_TEST(lacks(all, "FAKE"));
}

BOOST_AUTO_TEST_CASE(a_result_that_was_saved_with_a_secret_gives_it_away_no_more) {
  log_with("PLACE");
  out("analyzer log --report=all --format=json | sed s/PLACE/token=FAKE1/g > old.json;"
      "analyzer log -o new.db; sqlite3 new.db .dump | sed s/PLACE/token=FAKE1/g | sqlite3 old.db;"
      "for p in application_id user_version; do"
      " sqlite3 old.db \"PRAGMA $p=$(sqlite3 new.db \"PRAGMA $p\")\"; done;"
      "analyzer fleet map log | sed s/PLACE/token=FAKE1/g > old.jsonl");
  for (const std::string saved : {"old.json", "old.db"}) {
    BOOST_TEST(has(read(saved), "FAKE1"));
    const std::string all = every_output(saved);
    BOOST_TEST(has(shown(all), "token=<>"));
    BOOST_TEST(lacks(all, "FAKE"));
  }
  BOOST_TEST(has(read("old.jsonl"), "FAKE1"));
  BOOST_TEST(lacks(out("analyzer fleet merge old.jsonl --format=json"), "FAKE"));
}

BOOST_AUTO_TEST_CASE(a_message_quotes_no_secret) {
  write("settings", "password=FAKE1\n");
  BOOST_TEST(lacks(err(1, "analyzer settings"), "FAKE"));
  BOOST_TEST(has(shown(err(1, "analyzer https://me:FAKE1@host/log")), "https://me:<>@host/log"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace verdicts_secrets_test
