// Tests the host's suggestions on runs that can be worked out by hand.
#include "tuning/right_sizing.hpp"

#include "support/model.hpp"
#include "support/scratch.hpp"
#include "tuning/job_tuning.hpp"
#include "tuning/knee.hpp"
#include "tuning/merge.hpp"

namespace tuning_right_sizing_test {

using namespace analyzer;
namespace {

constexpr double gib = 1 << 30;
constexpr double minute_ns = 60e9;

struct Job {
  double minutes = 60, peak_gib = 0, busy_cores = 0;
  double gib_requested = 0, cores_requested = 0, minutes_requested = 0;
  std::string_view failure{}, kind = "task";
};

struct Sized : Model {
  void add(int count, const Job& job, std::string_view group_name = "g") {
    for (int i = 0; i < count; ++i) {
      task(group_name, ns(job.minutes * 60),
           {.kind = name(job.kind),
            .status = job.failure.empty() ? Status::ok : Status::failed,
            .reason = job.failure.empty() ? no_name : name(job.failure)});
      const auto record = [&](const char* metric, const char* unit, double value) {
        if (value > 0) measure(metric, unit, value);
      };
      record("peak_memory", "bytes", job.peak_gib * gib);
      record("cpu_time", "ns", job.busy_cores * job.minutes * minute_ns);
      record("requested_memory", "bytes", job.gib_requested * gib);
      record("requested_cores", "cores", job.cores_requested);
      record("requested_time", "ns", job.minutes_requested * minute_ns);
    }
  }

  RunResult result() const { return build_common_reports(run, {"usage", "tuning"}); }
  Suggestions suggestions() const { return suggestions_in(*result().report("tuning")); }
  double memory_gib() const { return value_in(suggestions(), "requested_memory") / gib; }
  double cores() const { return value_in(suggestions(), "requested_cores"); }
  double minutes() const { return value_in(suggestions(), "requested_time") / minute_ns; }

  // Returns 0 if the setting has no suggestion.
  static double value_in(const Suggestions& all, std::string_view setting) {
    const auto found = std::ranges::find(all, setting, &Suggestion::setting);
    return found == all.end() ? 0 : number_in(found->suggested).value_or(0);
  }

  // Returns the slots that are suggested for tasks of 100 s on this many slots, or "".
  std::string knee(int tasks, int slots) {
    for (int i = 0; i < tasks; ++i) {
      const int wave = i / slots;
      timed("g", 100.0 * wave, 100);
    }
    hold("r", slots, 100 * std::ceil(1.0 * tasks / slots));
    return suggest_slots(RunAnalysis(run, options, 1)).value_or(Suggestion()).suggested;
  }
};

Suggestions requests_of(const std::vector<RunResult>& runs) {
  std::vector<const RunResult*> pointers;
  for (const RunResult& each : runs) pointers.push_back(&each);
  return pool_job(pointers).requests;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tuning, Sized)

BOOST_AUTO_TEST_CASE(requests_are_sized_from_the_use_alone) {
  add(9, {.minutes = 20, .peak_gib = 1, .busy_cores = 1});
  add(1, {.minutes = 60, .peak_gib = 4, .busy_cores = 2.5});
  BOOST_TEST(report("tuning", "group setting current suggested samples") ==
             "g requested_memory - 5368709120 10;g requested_cores - 3 10;"
             "g requested_time - 5400000000000 10;");
}

BOOST_AUTO_TEST_CASE(small_tasks_get_the_least_requests_and_keep_their_cores) {
  add(5, {.minutes = 0.01, .peak_gib = 0.01, .busy_cores = 4});
  BOOST_TEST(memory_gib() == 0.5);
  BOOST_TEST(minutes() == 10);
  BOOST_TEST(cores() == 0);
}

BOOST_AUTO_TEST_CASE(a_lone_sample_gets_half_as_much_again) {
  add(1, {.peak_gib = 4});
  BOOST_TEST(memory_gib() == 7.5);
  BOOST_TEST(minutes() == 135);
}

BOOST_AUTO_TEST_CASE(that_margin_does_not_raise_a_request_that_has_room) {
  add(1, {.peak_gib = 4, .gib_requested = 6});
  BOOST_TEST(memory_gib() == 6);
}

BOOST_AUTO_TEST_CASE(a_task_that_ran_out_raises_the_request_whatever_it_recorded) {
  add(9, {.minutes = 5, .peak_gib = 1, .gib_requested = 6, .minutes_requested = 30});
  add(1, {.minutes = 1, .peak_gib = 0.5, .gib_requested = 6, .failure = "OUT_OF_MEMORY"});
  add(1, {.minutes = 30, .minutes_requested = 30, .failure = "TIMEOUT"});
  add(1, {.minutes = 900, .peak_gib = 99, .failure = "Connection reset"});
  BOOST_TEST(memory_gib() == 12);
  BOOST_TEST(minutes() == 60);
  BOOST_TEST(has(report("findings", "advice"), "Request 12.0 GiB of memory."));
}

BOOST_AUTO_TEST_CASE(an_unknown_request_that_ran_out_was_at_least_the_default) {
  run.info.attributes["default_memory_bytes"] = "2147483648";
  add(1, {.peak_gib = 0.2, .failure = "MemoryError"});
  BOOST_TEST(memory_gib() == 4);
  BOOST_TEST(has(suggestions().front().reason, "make sure that you raise it"));
}

BOOST_AUTO_TEST_CASE(cores_and_time_are_never_lowered_together) {
  add(5, {.busy_cores = 1, .cores_requested = 8, .minutes_requested = 600});
  add(5, {.busy_cores = 8, .cores_requested = 8, .minutes_requested = 600}, "h");
  BOOST_TEST(report("tuning", "group setting suggested") ==
             "g requested_cores 1;g requested_time 36000000000000;"
             "h requested_cores 8;h requested_time 5400000000000;");
}

BOOST_AUTO_TEST_CASE(a_fraction_of_a_core_that_is_enough_stays) {
  add(5, {.busy_cores = 0.1, .cores_requested = 0.5});
  BOOST_TEST(cores() == 0.5);
}

BOOST_AUTO_TEST_CASE(a_cached_task_is_a_sample_that_reserved_nothing) {
  add(4, {.peak_gib = 1, .gib_requested = 16});
  add(1, {.peak_gib = 4, .gib_requested = 16, .kind = "cached"});
  BOOST_TEST(memory_gib() == 5);
  BOOST_TEST(report("usage", "samples gib_hours") == "5 64.0;");
}

BOOST_AUTO_TEST_CASE(durations_alone_give_no_request) {
  add(5, {.gib_requested = 16, .cores_requested = 4});
  BOOST_TEST(suggestions().empty());
}

BOOST_AUTO_TEST_CASE(a_finding_advises_the_suggested_request) {
  add(2, {.peak_gib = 4, .gib_requested = 64});
  BOOST_TEST(memory_gib() == 6.25);
  BOOST_TEST(report("findings", "advice") == "Request 6.25 GiB.;");
}

BOOST_AUTO_TEST_CASE(the_saving_is_given_in_hours_and_money) {
  add(5, {.peak_gib = 4, .busy_cores = 2, .gib_requested = 20, .cores_requested = 8});
  const Strings sentences =
      describe_savings(RunAnalysis(run, options, 1).usages(), suggestions(), 0.5);
  BOOST_TEST(has(sentences.at(0), "saves 30.00 core-hours (75%), or 15.00 at your price."));
  BOOST_TEST(has(sentences.at(1), "saves 75.00 GiB-hours (75%)."));
}

BOOST_AUTO_TEST_CASE(several_runs_pool_their_samples_and_keep_the_latest_request) {
  add(2, {.peak_gib = 1, .gib_requested = 32});
  Sized earlier;
  earlier.add(3, {.peak_gib = 4, .gib_requested = 64});
  const Suggestion memory = requests_of({result(), earlier.result()}).front();
  BOOST_TEST(number_in(memory.current).value_or(0) == 32 * gib);
  BOOST_TEST(number_in(memory.suggested).value_or(0) == 5 * gib);
  BOOST_TEST(memory.samples == 5);
}

BOOST_AUTO_TEST_CASE(a_decrease_needs_the_support_of_every_run) {
  const Suggestion cut{"", "threads", "8", "2"}, less{"", "threads", "8", "4"};
  const Suggestion more{"", "threads", "8", "16"};
  BOOST_TEST(value_in(merge_cautiously(pool_runs({{cut}, {less}})), "threads") == 4);
  BOOST_TEST(merge_cautiously(pool_runs({{cut}, {}})).empty());
  BOOST_TEST(value_in(merge_cautiously(pool_runs({{cut}, {more}, {}})), "threads") == 16);
}

BOOST_AUTO_TEST_CASE(many_waves_get_more_slots) { BOOST_TEST(knee(64, 4) == "16"); }
BOOST_AUTO_TEST_CASE(slots_beyond_the_tasks_are_given_back) { BOOST_TEST(knee(8, 16) == "8"); }
BOOST_AUTO_TEST_CASE(a_run_at_its_knee_keeps_its_slots) { BOOST_TEST(knee(8, 8) == ""); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tuning_right_sizing_test
