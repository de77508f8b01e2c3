// How the host rejects impossible times, and how --fail-on judges the wall time of a whole run.
#include "plugins/spark/log.hpp"
#include "reports/impossible_times.hpp"

namespace verdicts_times_test {
namespace {

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr std::int64_t today_s = 1'800'000'000;

struct Timed : SparkLog {
  Timed() { model.info.clock = analyzer::Clock::epoch; }

  void add_task(std::int64_t start_ns, std::int64_t duration_ns) {
    model.events.add(
        {.kind = model.names.intern("task"), .start_ns = start_ns, .duration_ns = duration_ns});
  }

  void add_sound_tasks() {
    for (int i = 0; i < 3; ++i) add_task((today_s + i) * ns_per_second, ns_per_second);
  }

  std::string problems() {
    std::string all;
    for (const auto& each : analyzer::remove_impossible_times(model)) all += each.description + ";";
    return all;
  }

  // Writes a run of one task, after which the driver works alone until `end_ms`.
  void run_of(const std::string& name, int end_ms) const {
    write(name, app_start(name) + ended({}) + app_end(1000 + end_ms));
  }

  analyzer::Run model;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(times, Timed)

BOOST_AUTO_TEST_CASE(a_start_in_1970_takes_its_duration_with_it) {
  add_sound_tasks();
  add_task(0, today_s * ns_per_second);
  BOOST_TEST(problems() == "1 task with a date before 1990;");
  BOOST_TEST((!model.events[3].start_ns && !model.events[3].duration_ns));
  BOOST_TEST((model.events[2].duration_ns == ns_per_second));
}

BOOST_AUTO_TEST_CASE(seconds_in_place_of_milliseconds_give_no_duration) {
  for (int i = 0; i < 3; ++i) add_task((today_s + i) * 1'000'000, 1'000'000);
  BOOST_TEST(problems() == "3 tasks with times in the wrong unit;");
  BOOST_TEST(!model.events[0].duration_ns);
}

BOOST_AUTO_TEST_CASE(a_run_that_counts_from_an_origin_of_its_own_is_sound) {
  for (int i = 0; i < 3; ++i) add_task(i * ns_per_second, ns_per_second);
  BOOST_TEST(problems() == "");
}

BOOST_AUTO_TEST_CASE(under_a_relative_clock_the_majority_sets_the_origin) {
  model.info.clock = analyzer::Clock::relative;
  add_sound_tasks();
  add_task(0, ns_per_second);
  BOOST_TEST(problems() == "1 task with a time far outside the run;");
  BOOST_TEST((!model.events[3].start_ns && model.events[0].start_ns));
}

BOOST_AUTO_TEST_CASE(a_baseline_that_was_saved_with_an_impossible_time_makes_no_run_faster) {
  run_of("log", 7777);
  out("analyzer log --format=json | sed s/7777000000/1800000000000000000/ > old.json");
  const Ran ran = run("analyzer compare old.json log");
  BOOST_TEST(has(ran.err, "old.json: it was saved with impossible times"));
  BOOST_TEST(lacks(ran.out, "Faster"));
}

BOOST_AUTO_TEST_CASE(a_task_far_outside_its_run_loses_its_place_and_keeps_its_length) {
  add_sound_tasks();
  add_task((today_s + 86'400) * ns_per_second, ns_per_second);
  model.info.start_ns = today_s * ns_per_second;
  model.info.end_ns = (today_s + 3) * ns_per_second;
  BOOST_TEST(problems() == "1 task with a time far outside the run;");
  BOOST_TEST((!model.events[3].start_ns && model.events[3].duration_ns == ns_per_second));
}

BOOST_AUTO_TEST_CASE(the_gate_allows_for_the_noise_of_a_short_run) {
  run_of("short", 3000);
  run_of("hiccup", 4500);
  run_of("long", 60'000);
  run_of("longer", 67'000);
  BOOST_TEST(lacks(quiet("analyzer compare short hiccup --fail-on=10%"), "Slower"));
  BOOST_TEST(has(err(3, "analyzer compare long longer --fail-on=10%"), "the wall time grew"));
  BOOST_TEST(has(quiet("analyzer compare long longer --fail-on=15%"), "Slower: wall time +12%."));
}

BOOST_AUTO_TEST_CASE(a_gate_below_the_default_sets_the_headline_too) {
  run_of("base", 100'000);
  run_of("new", 105'000);
  BOOST_TEST(lacks(quiet("analyzer compare base new"), "Slower"));
  const Ran gated = run("analyzer compare base new --fail-on=3%");
  BOOST_TEST(gated.code == 3);
  BOOST_TEST(gated.out.starts_with("Slower: wall time +5%."));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace verdicts_times_test
