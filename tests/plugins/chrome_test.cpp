#include "support/scratch.hpp"

namespace chrome_test {
namespace {

struct Trace : Scratch {
  void events(const std::string& list) const { write("t", "{\"traceEvents\": [" + list + "]}"); }
  // name, resource, start_ns and duration_ns of each task
  std::string tasks(const std::string& flags = "") const {
    return cells(flags + " t", "events", "2,4-6");
  }
};

const std::string whole = R"({"ph": "X", "name": "a", "ts": 1, "dur": 2})";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(chrome, Trace)

BOOST_AUTO_TEST_CASE(times_come_from_their_digits_and_halves_go_up) {
  events(R"({"ph": "X", "name": "a", "pid": "Spans", "tid": 7, "ts": 315000000000000.001},
    {"ph": "X", "name": "b", "ts": "2.5e1", "dur": "0.0005"},
    {"ph": "X", "name": "c", "ts": -0.0015, "dur": 0.00049},
    {"ph": "X", "name": "d", "ts": -0.00151, "dur": null},
    {"ph": "x", "name": "no", "ts": 1, "dur": 1}, {"ph": "b", "name": "no", "ts": 1}, 5, [], {})");
  BOOST_TEST(tasks("--strict") ==
             "a Spans/7 315000000000000001 0;b 0/0 25000 1;c 0/0 -1 0;d 0/0 -2 0;");
}

BOOST_AUTO_TEST_CASE(pairs_match_by_time_within_a_thread) {
  events(R"({"ph": "E", "pid": "1", "ts": 9, "name": "other", "args": {"n": 2, "m": 1.5}},
    {"ph": "B", "pid": 1, "ts": 1, "name": "outer", "dur": 99, "args": {"n": 1, "k": 3}},
    {"ph": "B", "pid": 1, "ts": 1, "name": "inner", "args": {"n": "7", "deep": {"k": 1}}},
    {"ph": "E", "pid": 1, "ts": 4}, {"ph": "E", "pid": 2, "ts": 2},
    {"ph": "B", "pid": 2, "ts": 2, "name": "open"})");
  BOOST_TEST(cells("t", "events", "2,5,6,11-13") ==
             "inner 1000 3000   ;outer 1000 8000 3.0 1.5 2.0;");
  BOOST_TEST(
      err(0, "analyzer t") ==
      "analyzer: warning: t: skipped unmatched events: 1 B without an E, and 1 E without a B\n");
}

BOOST_AUTO_TEST_CASE(an_open_array_is_whole_but_any_other_early_end_is_truncated) {
  for (const std::string ending : {"]", ",]", "", ",\n"}) {
    write("t", " [" + whole + ending);
    BOOST_TEST(tasks("--strict") == "a 0/0 1000 2000;");
  }
  for (const std::string& cut :
       {"[" + whole + R"(, {"ph": "X", "args": {})", "{\"traceEvents\": [" + whole}) {
    write("t", cut);
    BOOST_TEST(tasks() == "a 0/0 1000 2000;");
    BOOST_TEST(has(err(0, "analyzer t"), "truncated"));
  }
}

BOOST_AUTO_TEST_CASE(damage_costs_its_event_alone) {
  events(R"({"ph": "X", "name": C, "ts": 1}, {"ph": "X", "name": "b", "ts": 1, "dur": -1},
    {"ph": "B", "name": "c"}, {"ph": "X", "ts": 1, "args": {"loss": NaN}, "name": ")"
         "\xff\"}," +
         whole);
  BOOST_TEST(tasks() == "\uFFFD 0/0 1000 0;a 0/0 1000 2000;");
  const std::string warnings = err(0, "analyzer t");
  BOOST_TEST(has(warnings, "t: line 1, byte 37: invalid JSON"));
  BOOST_TEST(has(warnings, "dur is negative or no number: event 2"));
  BOOST_TEST(has(warnings, "ts is no number: event 3"));
}

BOOST_AUTO_TEST_CASE(a_bad_escape_costs_nothing_wherever_it_is) {
  const std::string event = R"({"ph": "X", "ts": 0, "name": "C:\users\p\u00e9\/\"\\p"})";
  write("t", R"({"from": "D:\x", "traceEvents": [)" + event + "]}");
  BOOST_TEST(has(err(0, "analyzer t"), "t: byte 12: a backslash begins no escape"));
  // Across the end of the host's first piece.
  for (std::size_t blanks = 450; blanks < 490; ++blanks) {
    write("t", "[" + std::string(blanks, ' ') + event + "]");
    BOOST_TEST(tasks() == R"(C:/users/pé/"\\p 0/0 0 0;)");
  }
}

BOOST_AUTO_TEST_CASE(a_cut_in_the_first_event_is_truncated_too) {
  write("t", R"({"traceEvents": [{"ph": "X", "na)");
  BOOST_TEST(has(err(0, "analyzer --plugin=chrome t"), "truncated"));
}

BOOST_AUTO_TEST_CASE(threads_have_labels_and_nested_calls_are_busy_once) {
  events(R"({"ph": "X", "name": "f", "ts": 0, "dur": 10, "args": {"requested_cores": 4}},
    {"ph": "X", "name": "f", "ts": 2, "dur": 3},
    {"ph": "X", "name": "Total f", "tid": 1, "ts": 0, "dur": 10, "args": {"avg ms": 0}},
    {"ph": "M", "name": "thread_name", "args": {"name": "main"}},
    {"ph": "M", "name": "process_name", "args": {"name": "cc"}})");
  BOOST_TEST(cells("t", "resources", "1,2,9,10,14") == "0/0 thread 13000 10000 cc / main;");
  BOOST_TEST(cells("t", "groups", "1,4,8,9") == "f 2 13000 13000;Total f 1 10000 10000;");
  BOOST_TEST(has(quiet("analyzer t"), "3 tasks on 1 thread took 23.0 µs in all.\nTasks nest"));
}

BOOST_AUTO_TEST_CASE(endless_keys_do_not_make_endless_metrics) {
  std::string keys = R"("k": 0)";
  for (int i = 0; i < 300; ++i) keys += ", \"k" + std::to_string(i) + "\": 1";
  events(R"({"ph": "X", "ts": 0, "args": {)" + keys + "}}");
  BOOST_TEST(out("analyzer t --report=metrics --format=csv | wc -l") == "201\n");
  BOOST_TEST(has(err(0, "analyzer t"), "only the first 200 numeric keys"));
}

BOOST_AUTO_TEST_CASE(it_yields_to_bigslice_and_refuses_other_json) {
  BOOST_TEST(cells("$BIGSLICE", "overview", "1") == "bigslice;");
  BOOST_TEST(cells("--plugin=chrome $BIGSLICE", "overview", "1") == "chrome;");
  write("t",
        R"({"before": ")" + std::string(200'000, 'x') + R"(", "traceEvents": [)" + whole + "]}");
  BOOST_TEST(cells("t", "overview", "1") == "chrome;");
  for (const auto& [text, cause] :
       {std::pair(R"([{"a": 1}, 2])", "no element has a \"ph\""),
        std::pair(R"({"ph": "X"})", "no traceEvents array"), std::pair("", "the file is empty"),
        std::pair("[INFO] started", "invalid JSON")}) {
    write("t", text);
    BOOST_TEST(has(err(1, "analyzer t"), "no plugin recognises it"));
    BOOST_TEST(has(err(1, "analyzer --plugin=chrome t"), cause));
  }
}

BOOST_AUTO_TEST_CASE(the_readme_shows_the_samples_screen) {
  BOOST_TEST(has(file_bytes(SOURCE_DIR "/plugins/chrome/README.md"),
                 quiet("cd \"$SOURCE/plugins/chrome\"; analyzer sample")));
}

BOOST_AUTO_TEST_CASE(an_escape_may_lie_across_the_end_of_a_block) {
  const std::string start = R"([{"ph":"X","ts":0,"dur":1,"name":")";
  for (std::size_t place = 8184; place < 8194; ++place) {
    write("t", "[" + std::string(place - start.size(), ' ') + start.substr(1) + R"(\u00e9\n."}])");
    BOOST_TEST(cells("--strict t", "groups", "1") == "é\\n.;", place);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace chrome_test
