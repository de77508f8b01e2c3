// The separate steps of `analyzer fleet`, which a cluster runs on different machines.
#include "fleet/logs.hpp"

namespace fleet_steps_test {

BOOST_FIXTURE_TEST_SUITE(fleet_steps, Logs)

BOOST_AUTO_TEST_CASE(the_steps_give_the_whole_however_the_work_is_split) {
  add_samples();
  for (int day = 1; day <= 8; ++day)
    trace(fmt::format("caf\xe9 100%/etl-{}.json", day), 10, day < 5 ? 1 : 3);
  out("echo hi > logs/notes.txt");
  const std::string whole = quiet("analyzer fleet logs --format=json");
  for (
      const char* steps : {
          "analyzer fleet map logs",
          "for each in logs/*; do analyzer fleet map \"$each\"; done | tac",
          "analyzer fleet find logs | split -n r/3 --filter='analyzer fleet map - > $FILE'; cat "
          "xa?",
          R"(analyzer fleet map logs | sed '1s/^/\xef\xbb\xbf/; s/$/\r\n/; s/}\r/,"new":[1]}\r/' | gzip)",
      }) {
    BOOST_TEST(quiet(fmt::format("({}) | analyzer fleet merge - --format=json", steps)) == whole,
               steps);
  }
  quiet("analyzer fleet map logs -o all.jsonl");
  BOOST_TEST(out("analyzer fleet merge all.jsonl all.jsonl --format=json") == whole);
  BOOST_TEST(has(err(0, "analyzer fleet merge all.jsonl all.jsonl"), "14 lines repeated"));
}

BOOST_AUTO_TEST_CASE(a_damaged_line_costs_no_other) {
  for (const char* name : {"a", "b", "c"}) trace(name, 1);
  quiet("analyzer fleet map logs > all");
  for (const auto& [edit, message] : {
           std::pair("s/.\\{9\\}$//", "parts: line 2: it is cut off"),
           {R"(s/"fleet_version":1/"fleet_version":2/)",
            "line 2: it is of version 2, and needs a newer"},
           {R"(s/"tasks":40/"tasks":"many"/)", "line 2: tasks: it is no integer"},
           {R"(s/"type":"run"/"type":"walk"/)", "line 2: its type is none of"},
           {R"(s/"id"/"di"/)", "line 2: it lacks its id"},
           {"s/.*/[]/", "line 2: it has no fleet_version"},
       }) {
    out(fmt::format("sed '2{}' all > parts", edit));
    BOOST_TEST(rows("runs", "run", 1, "analyzer fleet merge parts") == "logs/a;logs/c;");
    BOOST_TEST(has(rows("errors", "reason", 1, "analyzer fleet merge parts"), message));
  }
  BOOST_TEST(has(err(1, "analyzer fleet find logs | analyzer fleet merge -"),
                 "has not read it (and 2 more lines skipped)"));
  BOOST_TEST(has(err(1, "analyzer fleet merge all logs absent"), "logs: it is a folder"));
}

BOOST_AUTO_TEST_CASE(a_unit_that_a_machine_cannot_read_is_an_error) {
  add_samples();
  quiet("analyzer fleet find logs/trace.json logs/jobstore > units; rm logs/trace.json");
  err(1, "analyzer fleet map --plugin=bigslice - < units > parts");
  BOOST_TEST(rows("errors", "reason", 1, "analyzer fleet merge parts") ==
             "logs/jobstore: the plugin toil is not installed here;logs/trace.json: No such file "
             "or directory;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace fleet_steps_test
