// The report wall_time: which cause gets each moment, and that the rows always add up.
#include <random>

#include "support/model.hpp"
#include "support/scratch.hpp"

namespace reports_wall_time_test {

using namespace analyzer;
namespace {

struct Accounted : Model {
  void submit(std::string_view own, double at_s) { group(own, "stage").submitted_ns = ns(at_s); }

  void tasks(int count, std::string_view own, double start_s, double duration_s) {
    for (int i = 0; i < count; ++i) timed(own, start_s, duration_s);
  }

  void phase(std::string_view label, double start_s, double end_s, std::string_view role = "") {
    Group& described = group(label, "phase");
    described.submitted_ns = ns(start_s);
    described.ended_ns = ns(end_s);
    if (!role.empty()) described.attributes = {{name("role"), name(role)}};
  }

  Table table(const std::string& report_name = "wall_time") const {
    return build_common_reports(run, {report_name}, options).reports.at(0);
  }

  // Returns each row's cause, label and seconds.
  std::string account() const {
    std::ostringstream text;
    const Table rows = table();
    for (const Row& row : rows.rows()) {
      text << row.text("cause") << " [" << row.text("label") << "] "
           << row.number("duration_ns") / 1e9 << ';';
    }
    return text.str();
  }
};

Accounted random_run(std::mt19937& random) {
  const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
  const auto seconds = [&] { return below(2) == 0 ? below(20) : below(20'000'003) / 1'000'003; };
  Accounted model;
  if (below(2) == 0) model.hold("r", std::lround(below(9)), seconds() * 2);
  for (int i = 0; i < 4; ++i) {
    const std::string group(1, static_cast<char>('a' + i));
    if (below(2) == 0) model.submit(group, seconds());
    if (below(2) == 0)
      model.phase("phase " + group, seconds(), seconds(), below(2) == 0 ? "" : "waiting");
    for (int task = static_cast<int>(below(12)); task > 0; --task) {
      model.timed(
          group, seconds(), seconds() / 2, below(2) == 0 ? "r" : "s",
          {.status = static_cast<Status>(below(4)), .sync = model.name(below(2) == 0 ? "x" : "")});
      if (below(4) == 0) model.measure("queue_time", "ns", seconds() * 1e9);
      if (below(4) == 0) model.measure("requested_cores", "cores", below(40) / 8);
    }
  }
  RunInfo& info = model.run.info;
  if (below(3) == 0) info.wall_ns = Model::ns(seconds() * 2);
  if (below(6) == 0) info.clock = Clock::per_resource;
  if (below(6) == 0) info.slice.where = {"group=a"};
  info.tasks_nest = below(6) == 0;
  info.complete = below(4) > 0;
  return model;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(wall_time, Accounted)

BOOST_AUTO_TEST_CASE(one_task_on_many_slots_is_too_few_tasks) {
  hold("r", 64, 64);
  submit("g", 0);
  timed("g", 0, 64);
  BOOST_TEST(account() == "too_few_tasks [g] 63;work [g] 1;");
}

// A large run's changes are sorted in slices of its time, which must not depend on the input's
// order.
BOOST_AUTO_TEST_CASE(many_tasks_in_any_order_fill_their_slots_exactly) {
  constexpr int slots = 4, waves = 5000;
  hold("r", slots, waves + 8);
  std::vector<int> starts_s;
  for (int i = 0; i < slots * waves; ++i) starts_s.push_back(i / slots);
  std::ranges::shuffle(starts_s, std::mt19937(1));
  for (const int start_s : starts_s) timed("many", start_s, 1);
  timed("last", waves, 8);
  BOOST_TEST(account() == "work [many] 5000;too_few_tasks [last] 6;work [last] 2;");
}

BOOST_AUTO_TEST_CASE(one_empty_slot_among_many_costs_only_its_share) {
  hold("r", 64, 64);
  tasks(63, "g", 0, 64);
  BOOST_TEST(account() == "work [g] 63;too_few_tasks [g] 1;");
}

BOOST_AUTO_TEST_CASE(the_tail_of_a_group_is_stragglers) {
  hold("r", 8, 18);
  submit("g", 0);
  tasks(3, "g", 0, 2);
  timed("g", 0, 18);
  BOOST_TEST(account() == "stragglers [g] 14;work [g] 3;too_few_tasks [g] 1;");
}

BOOST_AUTO_TEST_CASE(a_chain_of_one_type_has_no_stragglers) {
  hold("r", 4, 12);
  for (const double start_s : {0, 4, 8}) timed("g", start_s, 4);
  BOOST_TEST(account() == "too_few_tasks [g] 9;work [g] 3;");
}

BOOST_AUTO_TEST_CASE(groups_that_run_together_share_the_time) {
  hold("r", 4, 8);
  tasks(3, "a", 0, 8);
  timed("b", 0, 8);
  BOOST_TEST(account() == "work [a] 6;work [b] 2;");
}

BOOST_AUTO_TEST_CASE(submitted_tasks_wait_for_slots_that_are_not_there_yet) {
  hold("r", 2, 12);
  run.resources[name("r")].start_ns = ns(8);
  submit("g", 1);
  tasks(2, "g", 8, 4);
  BOOST_TEST(account() == "waiting_for_slot [g] 7;work [g] 4;start_up [] 1;");
}

BOOST_AUTO_TEST_CASE(a_recorded_queue_time_is_waiting_for_a_slot) {
  timed("g", 0, 1);
  timed("g", 9, 3);
  measure("queue_time", "ns", 6e9);
  BOOST_TEST(account() == "waiting_for_slot [g] 6;work [g] 4;unknown [no work was recorded] 2;");
}

BOOST_AUTO_TEST_CASE(a_failed_attempt_is_lost_with_the_slots_that_waited_for_it) {
  hold("r", 2, 14);
  submit("g", 0);
  timed("g", 0, 2);
  timed("g", 0, 10, "r", {.status = Status::failed});
  timed("g", 10, 4);
  BOOST_TEST(account() == "lost_work [g] 9;work [g] 3;stragglers [g] 2;");
}

BOOST_AUTO_TEST_CASE(phases_explain_the_time_without_tasks) {
  hold("r", 1, 21);
  phase("waiting for machines", 0, 2, "start_up");
  phase("listing files", 2, 9);
  timed("g", 8, 4);
  phase("waiting for a trigger", 13, 21, "waiting");
  BOOST_TEST(account() ==
             "waiting_by_design [waiting for a trigger] 8;coordinator [listing files] 6;"
             "work [g] 4;start_up [waiting for machines] 2;coordinator [] 1;");
}

BOOST_AUTO_TEST_CASE(a_gap_in_an_incomplete_input_is_not_blamed_on_the_coordinator) {
  hold("r", 1, 10);
  run.info.complete = false;
  timed("g", 0, 1);
  task("g", std::nullopt, {.start_ns = ns(7), .status = Status::unfinished});
  BOOST_TEST(account() == "unknown [no work was recorded] 6;work [g] 4;");
}

BOOST_AUTO_TEST_CASE(without_slots_the_peak_of_requested_cores_is_the_capacity) {
  tasks(4, "small", 0, 2);
  timed("large", 2, 5);
  measure("requested_cores", "cores", 4);
  timed("last", 7, 4);
  BOOST_TEST(account() == "work [large] 5;too_few_tasks [last] 3;work [small] 2;work [last] 1;");
}

BOOST_AUTO_TEST_CASE(the_pause_of_a_resumed_run_is_left_out) {
  timed("g", 0, 2);
  timed("g", 100, 3);
  run.info.wall_ns = ns(6);
  BOOST_TEST(account() == "work [g] 5;unknown [no work was recorded] 1;");
}

BOOST_AUTO_TEST_CASE(without_start_times_all_is_unknown) {
  task("g", ns(2));
  run.info.wall_ns = ns(6);
  BOOST_TEST(account() == "unknown [the input has no start times] 6;");
}

BOOST_AUTO_TEST_CASE(nested_calls_get_their_own_time) {
  run.info.tasks_nest = true;
  timed("outer", 0, 10);
  timed("inner", 1, 7);
  timed("helper", 0, 1, "other thread");
  BOOST_TEST(account() == "work [inner] 7;work [outer] 3;");
}

BOOST_AUTO_TEST_CASE(members_of_a_collective_wait_for_the_last_to_arrive) {
  run.info.clock = Clock::per_resource;
  run.info.wall_ns = ns(12);
  timed("sum", 0, 9, "early", {.sync = name("1")});
  timed("sum", 500, 1, "late", {.sync = name("1")});
  BOOST_TEST(account() == "unknown [outside the recorded work] 7;stragglers [sum] 4;work [sum] 1;");
}

BOOST_AUTO_TEST_CASE(the_rows_of_any_run_add_up_exactly) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
  for (int round = 0; round < 2000; ++round) {
    const Accounted model = random_run(random);
    const Table rows = model.table(), overview = model.table("overview");
    std::int64_t sum_ns = 0;
    for (const Row& row : rows.rows()) {
      BOOST_TEST_REQUIRE(row.integer("duration_ns") > 0, "round " << round);
      sum_ns += row.integer("duration_ns");
    }
    BOOST_TEST_REQUIRE(sum_ns == overview.row(0).integer("wall_ns"), "round " << round);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace reports_wall_time_test
