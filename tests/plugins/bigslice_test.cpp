#include <fmt/format.h>

#include "base/strings.hpp"
#include "support/scratch.hpp"

namespace bigslice_test {
namespace {

std::string task(std::string_view name, long start_us, long duration_us,
                 std::string_view args = "") {
  return fmt::format(
      R"({{"pid":1,"ts":{},"ph":"X","dur":{},"name":"{}","cat":"task","args":{{{}}}}})", start_us,
      duration_us, name, args);
}

std::string invocation(std::string_view name, std::string_view arguments) {
  return fmt::format(R"({{"pid":1,"ts":0,"ph":"X","dur":1,"name":"{}","cat":"invocation",)"
                     R"("args":{{"args":[{}],"location":"main.go:7"}}}})",
                     name, arguments);
}

constexpr const char* machine =
    R"({"pid":1,"ph":"M","name":"process_name","args":{"name":"https://m/"}})";

struct Trace : Scratch {
  void trace(const analyzer::Strings& events) const {
    write("t", R"({"traceEvents":[)" + analyzer::join(events, ",") + "]}");
  }

  std::string rows(const std::string& report, const std::string& columns) const {
    return cells("t", report, columns);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(bigslice, Trace)

BOOST_AUTO_TEST_CASE(the_classic_layout_is_that_of_slicetrace) {
  trace({machine,
         task("inv1_reduce@1:0", 9'000'000, 5'055'771'999'999, R"("readDuration":61000000)"),
         task("inv1_reader_map@24:3", 999'999, 1'999'999), invocation("1", R"("é", "a\"b")"),
         invocation("1", R"("later")")});
  BOOST_TEST(
      quiet("analyzer --format=classic t") ==
      "# inv1:summary\n"
      "    location     main.go:7\n"
      "        args    \"é\", \"a\"b\"\n\n"
      "# inv1:slice\n"
      "            op    shards       start      duration\n"
      "    reader_map        24    00:00:00      00:00:01\n"
      "        reduce         1    00:00:09    1404:22:51\n\n"
      "# inv1:task:io\n"
      "            op         total        read       write\n"
      "    reader_map      00:00:01    00:00:00    00:00:00\n"
      "        reduce    1404:22:51    00:01:01    00:00:00\n\n"
      "# inv1:task:quartile\n"
      "            op           min            q1            q2            q3           max\n"
      "    reader_map      00:00:01      00:00:01      00:00:01      00:00:01      00:00:01\n"
      "        reduce    1404:22:51    1404:22:51    1404:22:51    1404:22:51    1404:22:51\n\n");
}

BOOST_AUTO_TEST_CASE(arguments_are_cut_by_bytes_and_their_tabs_are_layout) {
  trace({invocation("1", '"' + std::string(78, 'x') + "é\""), invocation("2", R"("a\tb\nc")")});
  const std::string layout = quiet("analyzer --format=classic t");
  BOOST_TEST(has(layout, "args    \"" + std::string(78, 'x') + "\xc3(truncated)\n"));
  BOOST_TEST(
      has(layout, "    location    main.go:7\n        args           \"ab\n          c\"\n\n"));
  BOOST_TEST(has(rows("invocations", "4"), "xé\";"));
}

BOOST_AUTO_TEST_CASE(quartiles_are_tukeys_hinges) {
  analyzer::Strings events;
  for (int count = 1; count <= 5; ++count) {
    for (int i = 0; i < count; ++i) {
      events.push_back(task(fmt::format("inv{}_op@5:{}", count, i), 0, 10 << i));
    }
  }
  trace(events);
  BOOST_TEST(
      rows("ops", "12-14") ==
      "10000 10000 10000;10000 15000 20000;15000 20000 30000;15000 30000 60000;20000 40000 80000;");
}

BOOST_AUTO_TEST_CASE(invocations_go_by_number_and_may_be_unknown) {
  trace({task("inv9_a@1:0", 0, 1), invocation("10[x]", ""), invocation("2", R"("{1}")")});
  BOOST_TEST(rows("invocations", "1-4") == "2 0 main.go:7 \"{1}\";9  <unknown> ;10 1 main.go:7 ;");
}

BOOST_AUTO_TEST_CASE(failed_attempts_count_and_a_fatal_one_fails_the_run) {
  trace({machine,
         task("inv1_a@2:0", 0, 5,
              R"("error":{"Message":"gone","Err":{"Message":"eof"}},"error_type":"lost")"),
         task("inv1_a@2:0", 5, 2, R"("writeDuration":1)"),
         task("inv1_a@2:1", 0, 1, R"("error":null)")});
  BOOST_TEST(rows("ops", "3-10") == "2 3 2 0 7000 8000  1000;");
  BOOST_TEST(rows("events", "7,8") == "failed lost: gone: eof;ok ;failed cancelled;");
  BOOST_TEST(rows("overview", "4") == "unknown;");
  trace({task("inv1_a@2:1", 0, 1, R"("error":{},"error_type":"fatal")")});
  BOOST_TEST(rows("overview", "4,5") == "failed task inv1_a@2:1 had a fatal error;");
}

BOOST_AUTO_TEST_CASE(a_machine_may_be_named_late_or_never) {
  trace({task("inv1_a@1:0", 0, 1), machine});
  BOOST_TEST(rows("resources", "1,2") == "https://m/ machine;");
  trace({task("inv1_a@1:0", 0, 1)});
  BOOST_TEST(rows("resources", "1") == "pid 1;");
}

BOOST_AUTO_TEST_CASE(keys_do_not_depend_on_invocation_numbers) {
  trace({task("inv4_map@1:0", 0, 3), task("inv7_map@1:0", 0, 2), task("inv7_head(10)@1:0", 0, 1)});
  BOOST_TEST(rows("groups", "1,2") == "inv4/map map;inv7/map map#2;inv7/head(10) head(10);");
  BOOST_TEST(rows("breakdown", "1,2,7") == "invocation inv4 3000;invocation inv7 3000;");
}

BOOST_AUTO_TEST_CASE(odd_events_are_named_in_warnings) {
  trace({task("inv1_a@2:0", 0, 1), task("inv1_a@3:0", 0, 1), task("inv1_a_combiner", 0, 1),
         task("inv1_a@2:1", 0, -4), invocation("x", ""), task("invalid inv1_a@2:1 suffix", 0, 1)});
  const std::string warnings = err(0, "analyzer t");
  BOOST_TEST(has(warnings, "two numbers of shards, as when traces are joined: inv1/a has 2 and 3"));
  BOOST_TEST(has(warnings, "event 3, \"inv1_a_combiner\""));
  BOOST_TEST(has(warnings, "event 4, \"inv1_a@2:1\": dur is -4"));
  BOOST_TEST(has(warnings, "an invocation whose name has no index"));
  BOOST_TEST(rows("ops", "3,4") == "2 3;");
}

BOOST_AUTO_TEST_CASE(every_cut_gives_the_whole_events_and_a_warning) {
  trace({task("inv1_a@2:0", 0, 1), task("inv1_a@2:1", 0, 1)});
  const std::string whole = read("t");
  std::string expected;
  for (std::size_t size = whole.find('[') + 1; size < whole.size(); ++size) {
    write(fmt::format("cuts/{:03}", size), whole.substr(0, size));
    expected += std::to_string((size >= whole.find("}}") + 2) + (size >= whole.size() - 2));
  }
  BOOST_TEST(out("analyzer --report=overview --format=csv cuts/* 2>warnings | grep ,false, | cut "
                 "-d, -f8 | tr -d '\\n'") == expected);
  BOOST_TEST(out("grep -c truncated warnings") == std::to_string(expected.size()) + "\n");
}

BOOST_AUTO_TEST_CASE(damage_in_the_middle_costs_one_event) {
  trace({task("inv1_a@3:0", 0, 1), R"({"pid":1,"ts":#####})", task("inv1_a@3:2", 0, 1)});
  BOOST_TEST(
      has(err(0, "analyzer t"),
          fmt::format("t: line 1, byte {}: invalid JSON (syntax error)", read("t").find('#'))));
  BOOST_TEST(rows("ops", "4") == "2;");
}

BOOST_AUTO_TEST_CASE(a_trace_that_an_editor_saved_reads_the_same) {
  const std::string report = "analyzer --report=groups,ops,invocations --format=csv";
  BOOST_TEST(quiet("{ printf '\\xef\\xbb\\xbf'; python3 -m json.tool --sort-keys $BIGSLICE | sed "
                   "'s/$/\\r/'; } | " +
                   report) == quiet(report + " < $BIGSLICE"));
}

BOOST_AUTO_TEST_CASE(many_machines_do_not_hide_the_format) {
  analyzer::Strings events(70'000, machine);
  events.push_back(task("inv1_a@1:0", 0, 1));
  trace(events);
  BOOST_TEST(rows("groups", "1") == "inv1/a;");
}

BOOST_AUTO_TEST_CASE(an_empty_trace_is_valid_and_another_programs_is_not) {
  trace({});
  BOOST_TEST(quiet("analyzer --format=classic t") == "");
  BOOST_TEST(quiet("analyzer --report=invocations --format=csv t") ==
             "invocation,exclusive,location,args,run\n");
  trace({R"({"ph":"X","name":"Frontend","ts":0,"dur":1})"});
  BOOST_TEST(has(err(1, "analyzer --plugin=bigslice t"), "t: it is another program's trace"));
  BOOST_TEST(has(quiet("analyzer t"), "t (chrome)"));
  BOOST_TEST(has(err(1, "echo {} > t; analyzer --plugin=bigslice t"), "no traceEvents array"));
  BOOST_TEST(has(err(1, ": > t; analyzer --plugin=bigslice t"), "the file is empty"));
}

BOOST_AUTO_TEST_CASE(text_after_a_whole_trace_does_not_make_it_incomplete) {
  BOOST_TEST(has(err(0, "{ cat $BIGSLICE; echo exit status 0; } > t; analyzer t"),
                 "more text follows the JSON"));
  BOOST_TEST(rows("overview", "3,8") == "true 64;");
}

BOOST_AUTO_TEST_CASE(a_task_with_a_spoilt_category_is_not_lost_in_silence) {
  BOOST_TEST(
      has(err(0, "sed 's/\"task\"/\"Task\"/' $BIGSLICE | analyzer"), "whose cat is not task"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace bigslice_test
