// Small inputs that invite a leak, a false outcome, or a run that is missing or doubled.
#include "support/scratch.hpp"

namespace verdicts_test {
namespace {

struct Verdicts : Scratch {
  // Puts the files of one case into the test's folder.
  void unpack(const std::string& folder) const {
    out("tar xf $SOURCE/tests/fixtures/verdicts/inputs.tar.zst --strip-components=1 " + folder);
  }

  // As cells(), for an input that must give no warning.
  std::string overview(const std::string& input, const std::string& columns) const {
    quiet("analyzer " + input);
    return cells(input, "overview", columns);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(verdicts, Verdicts)

BOOST_AUTO_TEST_CASE(secrets_reach_no_output) {
  unpack("secrets");
  BOOST_TEST(out("grep -o FAKE new | wc -l") == "8\n");
  const std::string comparison = quiet("analyzer compare base new --format=markdown");
  BOOST_TEST(has(comparison, "postgresql://me:"));
  BOOST_TEST(lacks(comparison, "FAKE"));
  BOOST_TEST(lacks(quiet("analyzer new -o r.html; cat r.html"), "FAKE"));
}

BOOST_AUTO_TEST_CASE(the_profilers_csv_holds_no_formula) {
  unpack("csv-formula");
  BOOST_TEST(has(quiet("analyzer --plugin=spark --csv --report=application_information log"),
                 "\n1,\"'=1+1\","));
}

BOOST_AUTO_TEST_CASE(a_query_that_fails_outside_any_job_fails_the_run) {
  unpack("failed-query");
  BOOST_TEST(overview("new", "4,5") ==
             "failed Cannot broadcast the table that is larger than 8.0 GiB (query 1);");
  BOOST_TEST(overview("base", "4") == "succeeded;");
}

BOOST_AUTO_TEST_CASE(a_stream_that_was_stopped_did_not_fail) {
  unpack("stream-stop");
  BOOST_TEST(overview("log", "3,4,9") == "true succeeded 0;");
  BOOST_TEST(cells("log", "findings", "1") == "");
}

BOOST_AUTO_TEST_CASE(a_denied_commit_is_no_failure) {
  unpack("commit-denied");
  BOOST_TEST(overview("log --fail-on=warning", "4,8,9") == "succeeded 10 0;");
}

BOOST_AUTO_TEST_CASE(gates_and_trends_work_on_databricks) {
  unpack("databricks");
  BOOST_TEST(overview("base new", "3,4") == "true succeeded;true failed;");
  BOOST_TEST(has(err(3, "analyzer compare base new --fail-on=10%"), "failed"));
  const Ran fleet = run("analyzer fleet fleet --fail-on=25%");
  BOOST_TEST(fleet.code == 3);
  BOOST_TEST(has(fleet.out, "9 runs of 2 jobs."));
  BOOST_TEST(has(fleet.out, "job 11 (spark): 877% slower"));
}

BOOST_AUTO_TEST_CASE(the_gate_sees_a_run_that_grew_by_a_new_stage) {
  unpack("gate-added-stage");
  const std::string objections = err(3, "analyzer compare base new --fail-on=10%");
  BOOST_TEST(has(objections, "the wall time grew from 12.0 s to 1m 51s"));
  BOOST_TEST(has(objections, "the task time grew from 1m 20s to 14m 40s"));
  quiet("analyzer compare base new --fail-on=1100%; analyzer compare new base --fail-on=10%");
  for (const std::string format : {"text", "markdown", "html"}) {
    BOOST_TEST(has(quiet("analyzer compare base new --format=" + format),
                   "Slower: wall time +825%, task time +1000%."));
  }
}

BOOST_AUTO_TEST_CASE(steps_pair_up_across_random_cwl_ids) {
  unpack("gate-added-stage");
  err(3, "analyzer compare cwl-base cwl-new --fail-on=10%");
  BOOST_TEST(cells("compare cwl-base cwl-new", "changes", "4,5") == "10.0 slower;10.0 slower;");
}

BOOST_AUTO_TEST_CASE(lost_events_make_a_run_incomplete) {
  unpack("dropped-events");
  BOOST_TEST(
      has(err(0, "analyzer dropped"), "stage 0.0 ran 8 tasks, and the log has the ends of 7"));
  BOOST_TEST(cells("whole dropped", "overview", "3") == "true;false;");
  BOOST_TEST(cells("dropped", "findings", "1") == "idle;");
  BOOST_TEST(has(err(3, "analyzer compare base new --fail-on=10%"), "the new input is incomplete"));
}

BOOST_AUTO_TEST_CASE(impossible_times_become_no_figure) {
  unpack("impossible-times");
  quiet("analyzer --strict whole");
  for (const std::string input : {"backwards", "ends-first", "launch-zero"}) {
    BOOST_TEST_INFO_SCOPE(input);
    BOOST_TEST(has(err(1, "analyzer --strict " + input), "impossible times are left out"));
    BOOST_TEST(has(out("analyzer " + input), "Succeeded in 3.2"));
    BOOST_TEST(cells(input, "findings", "1") == "");
    BOOST_TEST(std::stod(cells(input, "overview", "14")) < 41e9);
  }
  BOOST_TEST(lacks(out("analyzer compare whole backwards"), "aster"));
}

BOOST_AUTO_TEST_CASE(a_missing_time_is_null) {
  unpack("null-times");
  BOOST_TEST(cells("7", "workitems", "1,4,5") == "1 2 4998;2 2 ;3  ;");
  BOOST_TEST(cells("hccl", "communication_time_info", "3,6") == "0 ;0 ;0 ;");
}

BOOST_AUTO_TEST_CASE(the_scarcest_resource_sets_the_slots) {
  unpack("gpu-slots");
  BOOST_TEST(cells("log", "resources", "4") == "1;1;");
  BOOST_TEST(cells("log", "findings", "1") == "");
}

BOOST_AUTO_TEST_CASE(the_wall_time_covers_the_jobs_of_a_leader_that_was_killed) {
  unpack("toil-killed-leader");
  BOOST_TEST(has(out("analyzer store"), "Succeeded in 10h 03m, restarted once."));
}

BOOST_AUTO_TEST_CASE(a_restart_is_told_and_its_pause_stays_in_its_place) {
  unpack("toil-restart");
  BOOST_TEST(has(out("analyzer jobstore"), "restarted once"));
  const std::string path = out("analyzer jobstore --report=critical_path | tr -s ' '");
  BOOST_TEST(has(path, "gap - - 2026-12-31 09:10:59Z 47.6 s"));
  BOOST_TEST(lacks(path, "gap - - - "));
}

BOOST_AUTO_TEST_CASE(a_stray_file_of_one_format_hides_no_run_of_another) {
  for (const std::string folder : {"stray-ducc", "stray-toil"}) {
    out("rm -rf ./*");
    unpack(folder);
    BOOST_TEST(has(cells(".", "overview", "1,19"), "spark ./a/log;"));
    BOOST_TEST(has(cells("fleet .", "runs", "1,2"), "./a/log spark;"));
  }
}

BOOST_AUTO_TEST_CASE(the_ranks_of_two_jobs_stay_apart) {
  unpack("hccl-two-jobs");
  BOOST_TEST(overview(".", "11,19") == "2 ./new;3 ./old;");
  BOOST_TEST(cells("fleet .", "runs", "1") == "./new;./old;");
}

BOOST_AUTO_TEST_CASE(copies_are_one_run_of_a_fleet) {
  unpack("copies");
  BOOST_TEST(cells("fleet .", "runs", "1") == "./a;");
  BOOST_TEST(has(cells("fleet .", "errors", "4"), "./a.bak: it is a copy"));
}

BOOST_AUTO_TEST_CASE(a_log_that_is_cut_in_its_first_record_is_named) {
  unpack("empty-log");
  BOOST_TEST(has(err(1, "analyzer . --strict"), "./c: it is JSON that is cut off in its first"));
  BOOST_TEST(has(err(1, "analyzer fleet . --strict"), "./c"));
}

BOOST_AUTO_TEST_CASE(both_of_two_joined_tars_are_read) {
  unpack("joined-tars");
  BOOST_TEST(overview("both.tar", "19") == "both.tar/a;both.tar/b;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace verdicts_test
