// Tests each rule of the diagnosis on a run that is small enough to work out by hand.
#include "support/model.hpp"
#include "support/scratch.hpp"

namespace diagnosis_findings_test {

using namespace analyzer;
namespace {

struct Diagnosed : Model {
  std::vector<Finding> findings() const {
    return build_common_reports(run, {}, {.findings = true}).findings;
  }
  std::string summary() const { return report("findings", "kind severity group resource cost_ns"); }
  std::string evidence() const { return evidence_text(findings().at(0)); }

  // Adds eight tasks that start together: seven take 2 s, and one takes 42 s.
  void straggler(std::optional<double> usual_records, double own_records) {
    hold("r", 8, 42);
    for (int i = 0; i < 8; ++i) {
      timed("g", 0, i == 7 ? 42 : 2, "r", {.name = i == 7 ? "hot" : "other"});
      if (usual_records) measure("records_read", "count", i == 7 ? own_records : *usual_records);
    }
  }

  // Each resource works through 60 s of tasks, one at a time.
  void pool(const std::vector<double>& task_seconds, double slow_bytes = 100) {
    for (std::size_t i = 0; i < task_seconds.size(); ++i) {
      for (int done = 0; done * task_seconds[i] < 60; ++done) {
        timed("g", done * task_seconds[i], task_seconds[i], "r" + std::to_string(i));
        measure("bytes_read", "bytes", task_seconds[i] > 3 ? slow_bytes : 100);
      }
    }
  }

  void link(int number, std::string_view transport, double bytes, double seconds) {
    const Name link = name("link " + std::to_string(number));
    run.resources[link] = {.from = name("a"), .to = name("b")};
    task("ring", ns(seconds), {.kind = name("transfer"), .resource = link});
    run.events.set_attribute(name("transport"), name(transport));
    measure("bytes_moved", "bytes", bytes);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(analysis, Diagnosed)

BOOST_AUTO_TEST_CASE(skew_from_larger_data_costs_the_tail_less_the_work_that_would_remain) {
  straggler(10, 200);
  BOOST_TEST(summary() == "skew critical g - 35000000000;");
  BOOST_TEST(has(evidence(), R"("cause": "larger_data")"));
  BOOST_TEST(
      has(findings()[0].message, "hot, took 42.0 s. Its data is larger: it read 200 records"));
}

BOOST_AUTO_TEST_CASE(skew_says_that_the_others_got_no_data) {
  straggler(0, 200);
  BOOST_TEST(has(evidence(), R"("cause": "others_empty")"));
}

BOOST_AUTO_TEST_CASE(skew_of_a_task_that_was_only_slow_costs_the_whole_tail) {
  straggler(10, 11);
  BOOST_TEST(summary() == "skew critical g - 40000000000;");
  BOOST_TEST(has(evidence(), R"("cause": "only_slow")"));
}

BOOST_AUTO_TEST_CASE(skew_does_not_guess_at_data_that_is_not_recorded) {
  straggler({}, 0);
  BOOST_TEST(has(evidence(), R"("cause": "unknown")"));
}

BOOST_AUTO_TEST_CASE(severity_follows_the_share_of_the_run) {
  straggler(10, 11);
  std::string severities;
  for (const double wall_s : {100, 300, 800, 5000}) {
    run.info.wall_ns = ns(wall_s);
    run.waived_rules = {"idle"};
    severities += report("findings", "severity") + "|";
  }
  BOOST_TEST(severities == "critical;|warning;|info;||");
}

BOOST_AUTO_TEST_CASE(a_slow_first_wave_is_no_skew) {
  for (int slot = 0; slot < 4; ++slot) {
    timed("g", 0, 6);
    for (int i = 0; i < 10; ++i) timed("g", 6 + 0.5 * i, 0.5);
  }
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(calls_that_nest_show_no_skew) {
  straggler({}, 0);
  run.info.tasks_nest = true;
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(what_a_straggler_spilled_is_part_of_the_skew) {
  straggler(10, 200);
  measure("spilled_bytes", "bytes", 1e9);
  BOOST_TEST(report("findings", "kind") == "skew;");
  BOOST_TEST(has(evidence(), R"("spilled_bytes": 1000000000)"));
}

BOOST_AUTO_TEST_CASE(a_slow_resource_is_not_also_skew) {
  pool({3, 3, 3, 15});
  // Four tasks each took 12 s too long, and that excess is shared among four resources.
  BOOST_TEST(summary() == "slow_resource warning - r3 12000000000;");
  BOOST_TEST(has(evidence(), R"("times_peers": 5.0)"));
}

BOOST_AUTO_TEST_CASE(a_resource_with_more_data_is_not_slow) {
  pool({3, 3, 3, 6}, 200);
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(a_host_whose_resources_are_all_slow_is_one_finding) {
  pool({3, 3, 3, 3, 10, 10});
  for (int i = 0; i < 6; ++i) {
    run.resources[name("r" + std::to_string(i))].parent = name("host " + std::to_string(i / 2));
  }
  BOOST_TEST(report("findings", "kind resource") == "slow_resource host 2;");
}

BOOST_AUTO_TEST_CASE(a_host_is_slow_even_if_each_of_its_resources_ran_too_few_tasks_to_tell) {
  pool({3, 3, 3, 3, 30, 30});
  for (const char* resource : {"r4", "r5"}) run.resources[name(resource)].parent = name("host");
  BOOST_TEST(report("findings", "kind resource") == "slow_resource host;");
}

BOOST_AUTO_TEST_CASE(a_resource_that_is_slow_in_one_group_alone_is_named) {
  pool({3, 3, 3, 15});
  for (int i = 0; i < 80; ++i)
    timed("before", -60 + 3 * std::floor(i / 4.0), 3, "r" + std::to_string(i % 4));
  BOOST_TEST(report("findings", "kind resource") == "slow_resource r3;");
}

BOOST_AUTO_TEST_CASE(tiny_tasks_do_not_hide_a_straggler) {
  for (int i = 0; i < 2000; ++i) {
    timed("g", 0.01 * i, i == 1990 ? 200 : 0.2);
    measure("setup_time", "ns", 0.18e9);
  }
  BOOST_TEST(report("findings", "kind severity") == "skew critical;tiny_tasks info;");
}

BOOST_AUTO_TEST_CASE(a_little_more_data_does_not_explain_a_straggler) {
  straggler(10, 21);
  BOOST_TEST(has(evidence(), R"("cause": "only_slow")"));
}

BOOST_AUTO_TEST_CASE(the_cores_to_request_cover_the_few_tasks_that_use_them) {
  for (int i = 0; i < 100; ++i) {
    timed("g", 0, 100);
    measure("requested_cores", "cores", 16);
    measure("cpu_time", "ns", i < 3 ? 1550e9 : 100e9);
  }
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(short_gaps_add_up_and_a_brief_peak_of_slots_does_not_dwarf_them) {
  hold("r", 8, 100);
  run.resources[name("burst")] = {.slots = 80, .start_ns = 0, .end_ns = ns(1)};
  for (int i = 0; i < 100; ++i) timed("g" + std::to_string(i), i, 0.1);
  BOOST_TEST(report("findings", "kind severity") == "idle critical;");
}

BOOST_AUTO_TEST_CASE(a_brief_failure_does_not_hide_idle_slots) {
  hold("r", 16, 600);
  timed("g", 0, 0.1, "r", {.status = Status::failed});
  timed("g", 0, 600);
  BOOST_TEST(report("findings", "kind severity") == "idle critical;failures info;");
}

BOOST_AUTO_TEST_CASE(a_resource_that_joins_late_may_warm_up) {
  pool({3, 3, 3});
  for (int slot = 0; slot < 8; ++slot) timed("g", 50, 7, "late");
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(a_spilled_byte_costs_twice_what_a_read_one_does) {
  for (int i = 0; i < 4; ++i) {
    timed("g", 0, 30);
    measure("bytes_read", "bytes", 1e9);
    measure("spilled_bytes", "bytes", 1e9);
    measure("gc_time", "ns", 6e9);
  }
  BOOST_TEST(summary() == "spill critical g - 20000000000;");
}

BOOST_AUTO_TEST_CASE(a_small_spill_in_a_long_computation_is_nothing) {
  timed("g", 0, 3600);
  measure("spilled_bytes", "bytes", 1e7);
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(garbage_collection_in_many_groups_is_one_finding) {
  for (int i = 0; i < 20; ++i) {
    timed("g" + std::to_string(i), 10 * i, 10);
    measure("gc_time", "ns", i == 3 ? 4e9 : 2e9);
  }
  BOOST_TEST(summary() == "gc warning g3 - 42000000000;");
  BOOST_TEST(has(evidence(), R"("more_groups": 19)"));
}

BOOST_AUTO_TEST_CASE(a_process_tells_of_collection_and_memory_where_no_task_does) {
  timed("g", 0, 100);
  run.events.add({.kind = name("process"), .resource = name("r"), .duration_ns = ns(100)});
  measure("gc_time", "ns", 20e9);
  measure("requested_memory", "bytes", 0x1p34);
  measure("peak_memory", "bytes", 0x1p31 * 0.8);
  BOOST_TEST(summary() == "overprovisioned critical - - 81250000000;gc warning - - 20000000000;");
  // The peak of 1.6 GiB is multiplied by 1.25 for headroom, and by 1.5 as there is only one sample.
  BOOST_TEST(findings()[0].advice == "Request 3.00 GiB.");
}

BOOST_AUTO_TEST_CASE(overprovisioning_gives_the_cores_to_request) {
  for (const double used : {1.5, 2.05, 1.0}) {
    timed("g", 0, 100);
    measure("requested_cores", "cores", 8);
    measure("cpu_time", "ns", used * 100e9);
  }
  BOOST_TEST(summary() == "overprovisioned critical g - 75000000000;");
  BOOST_TEST(findings()[0].advice == "Request 2 cores.");
}

BOOST_AUTO_TEST_CASE(a_task_of_one_core_cannot_ask_for_less) {
  timed("g", 0, 100);
  measure("requested_cores", "cores", 1);
  measure("cpu_time", "ns", 1e9);
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(tiny_tasks_cost_their_overhead) {
  for (int i = 0; i < 200; ++i) {
    timed("g", 0.1 * i, 0.1);
    measure("setup_time", "ns", 0.08e9);
  }
  BOOST_TEST(summary() == "tiny_tasks critical g - 16000000000;");
}

BOOST_AUTO_TEST_CASE(waiting_for_a_free_slot_is_no_overhead) {
  for (int i = 0; i < 200; ++i) {
    timed("g", 0.5 * i, 0.5);
    measure("queue_time", "ns", 0.5e9 * i);
  }
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(a_gap_costs_what_is_beyond_planning) {
  hold("r", 1, 100);
  timed("a", 0, 10);
  timed("b", 90, 10);
  BOOST_TEST(summary() == "idle critical - - 79750000000;");
  BOOST_TEST(has(findings()[0].message, "No task ran for 1m 20s"));
}

BOOST_AUTO_TEST_CASE(slots_that_were_given_back_are_not_idle) {
  hold("r", 1, 100);
  run.resources[name("r")].end_ns = ns(10);
  run.resources[name("s")] = {.slots = 1, .start_ns = ns(90), .end_ns = ns(100)};
  timed("a", 0, 10);
  timed("b", 90, 10, "s");
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(too_few_tasks_leave_slots_idle_unless_others_fill_them) {
  hold("r", 8, 100);
  for (int i = 0; i < 2; ++i) timed("narrow", 0, 100);
  BOOST_TEST(summary() == "idle critical narrow - 75000000000;");
  BOOST_TEST(has(evidence(), R"("cause": "too_few_tasks", "tasks": 2, "slots": 8)"));
  for (int i = 0; i < 6; ++i) timed("beside", 0, 100);
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(many_tasks_that_come_one_at_a_time_starve_the_slots) {
  hold("r", 4, 100);
  for (int i = 0; i < 20; ++i) timed("g", 5 * i, 5);
  BOOST_TEST(has(evidence(), R"("cause": "starved")"));
}

BOOST_AUTO_TEST_CASE(failures_without_a_time_go_by_their_count) {
  timed("g", 0, 100);
  for (int i = 0; i < 10; ++i) {
    run.events.add({.kind = name("upload"), .status = i < 2 ? Status::failed : Status::ok});
  }
  BOOST_TEST(report("findings", "kind severity cost_ns share") == "failures warning - 0.2;");
}

BOOST_AUTO_TEST_CASE(one_short_failure_is_only_noted) {
  timed("g", 0, 1, "r", {.status = Status::failed});
  timed("g", 1, 1);
  BOOST_TEST(report("findings", "kind severity share") == "failures info 0.5;");
}

BOOST_AUTO_TEST_CASE(a_failed_job_is_critical_even_without_a_failed_task) {
  timed("g", 0, 100);
  run.info.outcome = Outcome::failed;
  BOOST_TEST(summary() == "failures critical - - 100000000000;");
}

BOOST_AUTO_TEST_CASE(a_link_is_held_only_against_its_own_transport_and_size) {
  run.info.wall_ns = ns(10);
  for (int i = 0; i < 4; ++i) {
    link(i, "fast", 1e9, 1);
    link(10 + i, "slow", 1e9, 3);
  }
  link(20, "fast", 1e7, 1);
  BOOST_TEST(summary() == "");
  link(21, "fast", 1e9, 3);
  BOOST_TEST(summary() == "slow_link warning - link 21 2000000000;");
}

BOOST_AUTO_TEST_CASE(extreme_figures_give_findings_that_are_in_range) {
  hold("r", INT64_MAX, 9e9);
  for (int i = 0; i < 12; ++i) {
    task(i < 8 ? "g" : "h", i % 4 == 3 ? INT64_MAX : i,
         {.resource = name("r"),
          .start_ns = i % 2 == 0 ? INT64_MIN + 1 : INT64_MAX,
          .status = i == 11 ? Status::failed : Status::ok});
    for (const char* metric : {"gc_time", "cpu_time", "overhead_time"})
      measure(metric, "ns", 1e300 * (i - 2));
    for (const char* metric : {"spilled_bytes", "bytes_read"})
      measure(metric, "bytes", 1e300 * (i - 2));
    measure("requested_cores", "cores", 1e300);
  }
  const RunResult built =
      build_common_reports(run, {"findings", "critical_path", "scaling", "failures"});
  BOOST_TEST(!built.findings.empty());
  for (const Finding& each : built.findings) {
    BOOST_TEST((each.cost_ns >= 0 && each.share >= 0 && each.share <= 1), each.kind);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace diagnosis_findings_test
