// Tests the rules `underprovisioned` and `overprovisioned` on runs that can be worked out by hand.
#include "reports/shortage.hpp"
#include "support/model.hpp"
#include "support/scratch.hpp"

namespace diagnosis_provisioning_test {

using namespace analyzer;
namespace {

constexpr double gib = 1 << 30;

struct Provisioned : Model {
  std::vector<Finding> findings_of(std::string_view kind) const {
    std::vector<Finding> all = build_common_reports(run, {}, {.findings = true}).findings;
    std::erase_if(all, [&](const Finding& each) { return each.kind != kind; });
    return all;
  }
  Finding only(std::string_view kind) const {
    const std::vector<Finding> found = findings_of(kind);
    BOOST_TEST_REQUIRE(found.size() == 1U);
    return found.front();
  }
  std::string summary() const { return report("findings", "kind severity group cost_ns"); }

  void fail(std::string_view group, double start_s, double seconds, std::string_view reason) {
    timed(group, start_s, seconds, "r", {.status = Status::failed, .reason = name(reason)});
  }
  void memory(double requested_gib, double peak_gib) {
    measure("requested_memory", "bytes", requested_gib * gib);
    measure("peak_memory", "bytes", peak_gib * gib);
  }
  void cores(double requested, double used) {
    timed("g", 0, 100);
    measure("requested_cores", "cores", requested);
    measure("cpu_time", "ns", used * 100e9);
  }

  // Adds four processes that each hold 16 GiB for the whole run, and use at most 2 GiB.
  void roomy_processes(double seconds) {
    run.metrics = {{"requested_memory", "bytes", "", Type::real},
                   {"peak_memory", "bytes", "", Type::real}};
    for (int i = 1; i <= 4; ++i) {
      const std::string process = "process " + std::to_string(i);
      hold(process, 1, seconds);
      run.resources[name(process)].kind = name("process");
      run.resources[name(process)].measures = {{0, 16 * gib}, {1, i * gib / 2}};
      timed("g", 0, seconds, process);
    }
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(provisioning, Provisioned)

BOOST_AUTO_TEST_CASE(a_message_names_what_ran_out) {
  const std::pair<const char*, const char*> messages[] = {
      {"java.lang.OutOfMemoryError: Java heap space", "memory"},
      {"java.lang.OutOfMemoryError: Cannot reserve 16777216 bytes of direct buffer memory",
       "memory"},
      {"MemoryError", "memory"},
      {"OSError: [Errno 12] Cannot allocate memory", "memory"},
      {"slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch", "memory"},
      {"OUT_OF_MEMORY", "memory"},
      {"termination reason: OOMKilled", "memory"},
      {"Container killed by YARN for exceeding physical memory limits. 5.5 GB of 5.5 GB used",
       "memory"},
      {"java.io.IOException: No space left on device", "disk"},
      {"Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.", "disk"},
      {"*** JOB 7 ON n1 CANCELLED AT 2026-01-02T03:04:05 DUE TO TIME LIMIT ***", "time"},
      {"TIMEOUT", "time"},
      {"Job was active longer than specified deadline", "time"}};
  for (const auto& [message, shortage] : messages)
    BOOST_TEST(shortage_in(message) == shortage, message);
}

BOOST_AUTO_TEST_CASE(a_look_alike_is_no_shortage) {
  for (const char* message :
       {"java.lang.OutOfMemoryError: unable to create native thread: possibly out of memory",
        "java.lang.OutOfMemoryError: Requested array size exceeds VM limit",
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB",
        "request failed with status code 524", "Connection timeout", "Read timed out",
        "rpc error: code = DeadlineExceeded desc = context deadline exceeded",
        "Exit code 1: java -XX:OnOutOfMemoryError='kill %p' Main", "Exit code is 137",
        "inotify_add_watch failed: No space left on device", "no room in the zoom level", ""}) {
    BOOST_TEST(shortage_in(message) == "", message);
  }
}

BOOST_AUTO_TEST_CASE(a_shortage_costs_only_its_own_failures) {
  fail("g", 0, 20, "OOMKilled");
  memory(4, 3.9);
  fail("g", 20, 30, "Connection reset");
  timed("g", 50, 50);
  BOOST_TEST(summary() ==
             "failures critical g 50000000000;underprovisioned warning g 20000000000;");
  const Finding found = only("underprovisioned");
  BOOST_TEST(
      found.message ==
      "1 task ran out of memory, with a request of 4.00 GiB and a recorded use of 3.90 GiB.");
  BOOST_TEST(found.advice == "Request 8.00 GiB of memory.");
  BOOST_TEST(has(evidence_text(found), R"("example": "OOMKilled")"));
}

BOOST_AUTO_TEST_CASE(a_shortage_that_ended_the_job_costs_the_whole_run) {
  timed("a", 0, 90);
  fail("b", 90, 10, "TIMEOUT");
  run.info.outcome = Outcome::failed;
  run.info.cause = "CANCELLED DUE TO TIME LIMIT";
  BOOST_TEST(*only("underprovisioned").cost_ns == ns(100));
  BOOST_TEST(has(only("underprovisioned").advice, "to 20.0 s"));
  run.info.cause = "Division by zero";
  BOOST_TEST(*only("underprovisioned").cost_ns == ns(10));
}

BOOST_AUTO_TEST_CASE(a_peak_is_not_shown_without_a_request) {
  fail("g", 0, 20, "java.lang.OutOfMemoryError: Java heap space");
  measure("peak_memory", "bytes", 1e6);
  BOOST_TEST(only("underprovisioned").message == "1 task ran out of memory.");
}

BOOST_AUTO_TEST_CASE(a_full_machine_suggests_no_request) {
  fail("g", 0, 20, "No space left on device");
  measure("requested_disk", "bytes", 100 * gib);
  measure("disk_bytes", "bytes", gib);
  BOOST_TEST(!has(evidence_text(only("underprovisioned")), "suggested_bytes"));
  BOOST_TEST(has(only("underprovisioned").advice, "the machine itself ran short"));
}

BOOST_AUTO_TEST_CASE(a_process_that_died_is_counted_only_if_no_task_reports_it) {
  timed("g", 0, 20);
  run.events.add({.kind = name("process"),
                  .resource = name("r"),
                  .status = Status::failed,
                  .reason = name("OOMKilled")});
  BOOST_TEST(only("underprovisioned").message == "1 process ran out of memory.");
  fail("g", 20, 20, "Its process was OOMKilled");
  BOOST_TEST(only("underprovisioned").message == "1 task ran out of memory.");
}

BOOST_AUTO_TEST_CASE(overruns_that_cost_no_time_are_one_warning) {
  for (int i = 0; i < 30; ++i) {
    timed("g" + std::to_string(i), 0, 10);
    memory(2, i < 25 ? 6 : 2.2);
  }
  BOOST_TEST(summary() == "underprovisioned warning g0 -;");
  BOOST_TEST(has(only("underprovisioned").message, "3.0 times the request of 2.00 GiB"));
  BOOST_TEST(has(only("underprovisioned").message, "24 other groups needed more memory too."));
  // The peak of 6 GiB is multiplied by 1.25 for headroom, and by 1.5 as there is only one sample.
  BOOST_TEST(only("underprovisioned").advice == "Request 11.2 GiB of memory.");
}

BOOST_AUTO_TEST_CASE(more_threads_than_cores_are_an_overrun) {
  cores(1, 1.3);
  BOOST_TEST(summary() == "");
  cores(1, 3.6);
  BOOST_TEST(only("underprovisioned").advice == "Request 4 cores, or run fewer threads.");
}

BOOST_AUTO_TEST_CASE(the_advised_cores_cover_what_was_used) {
  cores(8, 1.01);
  BOOST_TEST(only("overprovisioned").advice == "Request 1 core.");
  cores(8, 1.10);
  BOOST_TEST(only("overprovisioned").advice == "Request 2 cores.");
}

BOOST_AUTO_TEST_CASE(partial_cpu_time_advises_no_fewer_cores) {
  cores(8, 1);
  run.info.attributes["cpu_time_is_partial"] = "true";
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(the_resources_of_one_kind_share_a_finding) {
  roomy_processes(600);
  const Finding found = only("overprovisioned");
  BOOST_TEST(has(found.message,
                 "4 processes held 16.0 GiB of memory each, and none used more than 2.00 GiB."));
  BOOST_TEST(found.advice == "Request 2.50 GiB.");
  BOOST_TEST(has(evidence_text(found), R"("resource_kind": "process")"));
}

BOOST_AUTO_TEST_CASE(the_peaks_of_a_short_run_are_not_trusted) {
  roomy_processes(30);
  BOOST_TEST(summary() == "");
}

BOOST_AUTO_TEST_CASE(a_run_that_spilled_is_not_advised_less_memory) {
  roomy_processes(600);
  measure("spilled_bytes", "bytes", gib);
  BOOST_TEST(findings_of("overprovisioned").empty());
}

BOOST_AUTO_TEST_CASE(a_run_that_ran_out_of_memory_is_not_advised_less) {
  roomy_processes(600);
  fail("g", 0, 1, "OOMKilled");
  BOOST_TEST(findings_of("overprovisioned").empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace diagnosis_provisioning_test
