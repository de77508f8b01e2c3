// HCCL's step times: their report, how they divide a rank's time, and the finding `imbalance`.
#include "plugins/hccl/profile.hpp"

namespace hccl_steps_test {
namespace {

struct Stepped : HcclProfile {
  static constexpr const char* columns =
      "Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage";

  // Writes a rank with these rows of step times. A row's Device_id need not equal the rank.
  void rank_with(int number, const std::string& rows) const {
    write(
        rank(number, {collective("hcom_allReduce__1_1@7", {timing(800)})}) + "/step_trace_time.csv",
        std::string("Device_id,Step,") + columns + "\n" + rows);
  }
  std::string steps() const {
    return figures("p", "step_time",
                   "iteration_id rank_id computing communication_not_overlapped overlapped free");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hccl_steps, Stepped)

BOOST_AUTO_TEST_CASE(uneven_ranks_are_named) {
  for (int i = 0; i < 4; ++i)
    rank_with(i, i < 2 ? "7,13,200000,500000,50,500050,100000,1\n"
                       : "7,13,400000,300000,0,300000,100000,1\n");
  BOOST_TEST(steps().starts_with("13 0 200000 500000 50 100000;13 1 "));
  BOOST_TEST(has(cells("p", "findings", "kind severity resource share"),
                 "imbalance warning rank 2 0.125;"));
  BOOST_TEST(has(cells("p", "findings", "advice"), "If rank 2 and rank 3 are a pipeline stage"));
  BOOST_TEST(has(cells("p", "parts", "scope kind name part share"),
                 "resource step rank 3 compute_time 0.5;"));
  BOOST_TEST(cells("p", "wall_time", "cause share") ==
             "communication 0.5;computing 0.375;idle_device 0.125;");
}

BOOST_AUTO_TEST_CASE(one_slow_rank_is_no_imbalance_too) {
  const std::string found = cells("$HCCL", "findings", "kind title");
  BOOST_TEST(has(found, "slow_resource The others wait for rank 5 to compute;"));
  BOOST_TEST(lacks(found, "imbalance"));
}

BOOST_AUTO_TEST_CASE(the_merged_file_wins_and_its_stages_are_no_ranks) {
  rank_with(0, "0,1,9,9,9,9,9,9\n");
  write("p/cluster_analysis_output/cluster_step_trace_time.csv",
        std::string("Step,Type,Index,") + columns +
            "\n2,rank,5,1.5,2,3,5,4,9\n2,stage,\"(0, 5)\",1,2,3,5,4,9\n");
  BOOST_TEST(steps() == "2 5 1.5 2 3 4;");
}

BOOST_AUTO_TEST_CASE(a_file_as_a_spreadsheet_saves_it_reads_the_same) {
  write(rank(0, {collective("a@7", {timing(1)})}) + "/step_trace_time.csv",
        "\xEF\xBB\xBF\"Free\",Step,Computing,\"Communication(Not "
        "Overlapped)\",Stage\r\n\r\n4,,1E+2,nan,9\r\n,,,,\r\n4,3.0,1,2,9");
  BOOST_TEST(steps() == "0 0 100   4;3 0 1 2  4;");
}

BOOST_AUTO_TEST_CASE(damage_costs_a_row_and_is_placed) {
  rank_with(0, "0,1,x,2,3,5,4,9\n0,2,1,2,3,5,4,9\n0,3,1,2,3,5,4");
  const Ran ran = run("analyzer p --report=step_time --format=tsv | cut -f1");
  BOOST_TEST(ran.out == "iteration_id\n2\n");
  BOOST_TEST(has(
      ran.err,
      "step_trace_time.csv: line 2, byte 91: skipped a row of step times: its Computing is 'x'"));
  BOOST_TEST(has(ran.err, "line 4, byte 123: skipped a row of step times: it is cut off"));
}

BOOST_AUTO_TEST_CASE(other_separators_and_a_missing_file_are_named) {
  const std::string folder = rank(0, {collective("a@7", {timing(1)})});
  BOOST_TEST(has(err(1, "analyzer p --report=step_time"), "it holds no step_trace_time.csv"));
  write(folder + "/step_trace_time.csv", "Step;Computing;Free\n1;2,5;3\n");
  BOOST_TEST(has(err(0, "analyzer p"), "it has no column 'Computing' between commas"));
  write(folder + "/step_trace_time.csv", std::string(columns) + "\r1,2,3,4,5,6\r");
  BOOST_TEST(has(err(0, "analyzer p"), "it holds no step times"));
  write("p/cluster_step_trace_time.csv",
        std::string("Type, Index,") + columns + "\nRank, 0,1,2,3,4,5,6\n");
  BOOST_TEST(has(err(0, "analyzer p"), "its Type is 'Rank'"));
}

BOOST_AUTO_TEST_CASE(a_rank_that_lacks_steps_is_named) {
  out("tar xf $HCCL; sed -i '$d' profile/*_41001_*/*/*.csv; rm profile/*_41002_*/*/*.csv;"
      "printf ' \\t\\n' | tee -a profile/*_41003_*/*/*.csv");
  const std::string said = err(0, "analyzer profile");
  BOOST_TEST(
      has(said, "002_ascend_pt: a rank's file is missing: ASCEND_PROFILER_OUTPUT/step_trace"));
  BOOST_TEST(
      has(said, "001_ascend_pt/ASCEND_PROFILER_OUTPUT/step_trace_time.csv: it has fewer steps"));
  BOOST_TEST(lacks(said, "41003"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace hccl_steps_test
