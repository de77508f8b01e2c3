// The reports failures, critical_path and scaling.
#include "reports/timeline.hpp"

#include <random>

#include "reports/failures.hpp"
#include "support/model.hpp"
#include "support/scratch.hpp"

namespace reports_timeline_test {

using namespace analyzer;
namespace {

struct Timed : Model {
  void stage(std::string_view own, double submitted_s, const Strings& inputs = {}) {
    Group& described = group(own, "stage");
    described.submitted_ns = ns(submitted_s);
    for (const std::string& input : inputs) described.inputs.push_back(name(input));
  }

  // Like report(), but shows times in whole seconds.
  std::string in_seconds(const std::string& table, std::string_view columns) const {
    std::string text = report(table, columns);
    for (auto at = text.rfind("000000000"); at != std::string::npos; at = text.rfind("000000000")) {
      text.erase(at, 9);
    }
    return text;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(analysis, Timed)

BOOST_AUTO_TEST_CASE(reasons_that_differ_in_numbers_and_addresses_are_one) {
  const std::pair<const char*, const char*> alike[] = {
      {"OOM {address=0x7efb59067010, id=3}", "OOM {address=0xdeadbeef, id=-41}"},
      {"lost 10.0.0.7:7337 after 1.5 s", "lost 192.168.10.200:80 after 12 s"},
      {"connect to alpha.example.org/10.0.0.1:7337", "connect to beta/10.0.0.2:7337"},
      {"machine https://alpha:443/ stopped", "machine https://10.1.2.3:1/ stopped"},
      {"no blockmgr-86c34f9c-8de4-4c56-ad4e-5182be986280/2d/x",
       "no blockmgr-0ddba11a-beef-4c56-ffff-5182be986280/ab/x"},
      {"refused: worker-a:7337", "refused: node-east.corp:80"},
      {"no route to [fe80::abcd:1]", "no route to [2001:db8:0:0:ab:cd:ef:f]"},
      {"node7 is  down\n", "node112 is down"}};
  for (const auto& [one, other] : alike)
    BOOST_TEST(reason_of_message(one) == reason_of_message(other));
  BOOST_TEST(reason_of_message("bad record at offset 17") == "bad record at offset #");
  BOOST_TEST(reason_of_message("a.S3Timeout at A.java:7") == "a.S#Timeout at A.java:#");
  BOOST_TEST(reason_of_message("id 1 " + std::string(295, 'x')) ==
             reason_of_message("id 1234 " + std::string(292, 'x')));
}

BOOST_AUTO_TEST_CASE(failures_are_counted_by_reason_and_each_once) {
  timed("g", 0, 2, "w1", {.status = Status::failed, .reason = name("code 1")});
  timed("g", 0, 3, "w2", {.status = Status::failed, .reason = name("code 22")});
  timed("g", 0, 50, "w3", {.status = Status::killed, .reason = name("twin won")});
  // The first worker's failure only repeats that of its task. The second worker finished its work
  // before it crashed.
  run.events.add({.kind = name("worker"), .resource = name("w1"), .status = Status::failed});
  run.events.add({.kind = name("worker"),
                  .resource = name("w3"),
                  .duration_ns = ns(99),
                  .status = Status::failed,
                  .reason = name("crash")});
  BOOST_TEST(in_seconds("failures", "reason count lost_ns example") ==
             "code # 2 5 code 1;crash 1 - crash;");
}

BOOST_AUTO_TEST_CASE(a_coverage_is_the_union_of_periods_in_any_order) {
  std::mt19937 random(1);
  std::vector<bool> covered(20'010);
  PeriodUnion coverage;
  for (int i = 0; i < 5000; ++i) {
    const auto start = static_cast<std::int64_t>(random() % 20'000);
    const auto length = static_cast<std::int64_t>(random() % 10);
    coverage.add({start, start + length});
    std::fill_n(covered.begin() + start, length, true);
  }
  const std::vector<Period> periods = std::move(coverage).finish();
  BOOST_TEST(covered_ns(periods, {500, 19'000}) ==
             std::count(covered.begin() + 500, covered.begin() + 19'000, true));
}

BOOST_AUTO_TEST_CASE(the_critical_path_follows_dependencies_and_tells_wait_from_work) {
  hold("r", 2, 41);
  stage("long", 2);
  stage("short", 2);
  stage("join", 22, {"long", "short"});
  timed("short", 2, 6);
  timed("short", 2, 6);
  timed("long", 8, 14);
  timed("join", 23, 15);
  BOOST_TEST(
      in_seconds("critical_path", "kind group duration_ns queue_ns work_ns basis") ==
      "gap - 2 - - -;group long 20 6 14 dependency;group join 16 1 15 timing;gap - 3 - - -;");
}

BOOST_AUTO_TEST_CASE(without_submissions_the_path_goes_from_task_to_task) {
  timed("a", 0, 5);
  timed("a", 5, 5);
  timed("beside", 1, 3);
  timed("b", 10, 7);
  timed("a", 21, 4);
  BOOST_TEST(in_seconds("critical_path", "group duration_ns") == "a 10;b 7;- 4;a 4;");
}

BOOST_AUTO_TEST_CASE(the_path_of_a_resumed_run_leaves_out_the_pause) {
  timed("a", 0, 5);
  timed("b", 1000, 5);
  run.info.wall_ns = ns(13);
  BOOST_TEST(in_seconds("critical_path", "group duration_ns") == "a 5;- 3;b 5;");
}

BOOST_AUTO_TEST_CASE(any_path_adds_up_to_the_wall_time_and_any_replay_does_all_the_work) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned bound) { return static_cast<double>(random() % bound); };
    const auto any_group = [&] { return "g" + std::to_string(random() % 6); };
    Timed each;
    each.hold("r", 3, 60);
    for (int i = 0; i < 4; ++i) each.stage(any_group(), below(50), {any_group(), any_group()});
    double work_s = 0;
    for (int i = 0; i < 15; ++i) {
      const double seconds = below(4) * below(4);
      const double start_s = below(50);
      // Each task has its own resource, so that none of its time is taken for warming up.
      each.timed(any_group(), start_s, seconds, std::to_string(i));
      work_s += seconds;
    }
    const auto built = build_common_reports(each.run, {"critical_path", "scaling"}, {.slots = {1}});
    std::int64_t end_ns = 0;
    for (const Row& step : built.reports[0].rows()) {
      BOOST_TEST(step.integer("start_ns") == end_ns);
      end_ns += step.integer("duration_ns");
    }
    BOOST_TEST(end_ns == ns(60));
    BOOST_TEST(built.reports[1].row(0).integer("wall_ns") >= ns(work_s));
  }
}

BOOST_AUTO_TEST_CASE(a_replay_keeps_the_order_of_stages_and_the_pauses_between) {
  hold("r", 2, 54);
  stage("map", 3);
  stage("next job", 45);
  for (int i = 0; i < 8; ++i) timed("map", 3 + 10 * std::floor(i / 2.0), 10);
  timed("next job", 45, 8);
  options.slots = {1, 2, 4, 8, 16};
  BOOST_TEST(in_seconds("scaling", "slots wall_ns as_run") ==
             "1 94 false;2 54 true;4 34 false;8 24 false;16 24 false;");
  options.slots = {150};
  BOOST_TEST(report("scaling", "slot_hours") == "1.0;");
  options.slots = {};
  BOOST_TEST(report("scaling", "slots") == "1;2;4;8;16;");
}

BOOST_AUTO_TEST_CASE(a_replay_does_not_keep_a_wait_for_a_slot) {
  hold("r", 1, 25);
  stage("left", 0);
  stage("right", 0);
  stage("join", 20, {"left", "right"});
  timed("left", 0, 10);
  timed("right", 10, 10);
  timed("join", 20, 5);
  options.slots = {1, 2};
  BOOST_TEST(in_seconds("scaling", "wall_ns") == "25;15;");
}

BOOST_AUTO_TEST_CASE(in_a_replay_each_slot_warms_up_once) {
  hold("r", 4, 7);
  for (int i = 0; i < 4; ++i) timed("g", 0, 5);
  for (int i = 0; i < 4; ++i) timed("g", 5, 2);
  options.slots = {1, 4, 8};
  BOOST_TEST(in_seconds("scaling", "wall_ns") == "19;7;5;");
}

BOOST_AUTO_TEST_CASE(larger_tasks_that_came_first_are_no_warm_up) {
  hold("r", 4, 7);
  for (int i = 0; i < 8; ++i) {
    timed("g", i < 4 ? 0 : 5, i < 4 ? 5 : 2);
    measure("records_read", "count", i < 4 ? 500 : 200);
  }
  options.slots = {1};
  BOOST_TEST(in_seconds("scaling", "wall_ns utilization") == "28 1.0;");
}

BOOST_AUTO_TEST_CASE(what_is_not_recorded_is_not_guessed) {
  task("g", 5);
  BOOST_TEST(why_no_slots(run) == "it records no task with a start time");
  timed("g", 0, 5);
  BOOST_TEST(why_no_timeline(run) == "");
  BOOST_TEST(has(why_no_slots(run), "how many slots"));
  run.info.clock = Clock::per_resource;
  BOOST_TEST(has(why_no_timeline(run), "its own clock"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace reports_timeline_test
