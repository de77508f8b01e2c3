// How the hccl plugin finds the ranks and merged files of a profile, whole and damaged.
#include "plugins/hccl/profile.hpp"

namespace hccl_files_test {
namespace {

struct TwoRanks : HcclProfile {
  TwoRanks() {
    for (const int number : {0, 1}) {
      const std::string own = fmt::format("{0}-{0}", number);
      outputs.push_back(rank(number, {collective("a@7", {timing(number + 1)})},
                             {collective("a-total@7", {link(own, 1, 1)})}));
    }
  }

  std::string tasks(const std::string& input) const {
    return cells(input, "slowest", "resource duration_ns");
  }
  void merge_into(const std::string& folder) const {
    merged({under("a@7", {under("0", {timing(8)})})});
    out(fmt::format("mkdir -p {0}; mv m {0}/cluster_communication.json", folder));
  }

  const std::string both = "rank 1 2000000;rank 0 1000000;";
  Texts outputs;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hccl, TwoRanks)

BOOST_AUTO_TEST_CASE(all_ranks_of_an_input_are_one_run) {
  out("mkdir -p deep/a/b; cp -r p/*_0_* deep/a; cp -r p/*_1_* deep/a/b; tar czf p.tgz p;"
      "cp -r p zipped; gzip -r zipped; echo notes > deep/README");
  for (const char* input : {"p", "p/", "deep", "p.tgz", "- < p.tgz", "zipped"}) {
    BOOST_TEST(cells(input, "overview", "complete tasks") == "true 2;", input);
  }
  BOOST_TEST(cells("p p deep", "overview", "tasks") == "2;2;2;");
}

BOOST_AUTO_TEST_CASE(ranks_are_found_as_users_repack_them) {
  out("cp -r p job_ascend_pt; mkdir twice; for r in p/*; do mkdir twice/${r#p/}; cp -r $r "
      "twice/${r#p/}; done;"
      "cp -r p flat; for r in flat/*; do mv $r/*/*.json $r; rmdir $r/*/; done;"
      "cp -r p mac; mkdir -p mac/__MACOSX/a_ascend_pt/ASCEND_PROFILER_OUTPUT");
  for (const std::string input : {"job_ascend_pt", "twice", "flat", "mac"}) {
    BOOST_TEST(has(quiet("analyzer " + input), "2 operations on 2 ranks"));
  }
  BOOST_TEST(tasks("flat/*_1_*/communication.json") == "rank 1 2000000;");
  out("cp -r " + outputs[0] + " p");
  BOOST_TEST(cells("p", "overview", "tasks") == "1;2;");
}

BOOST_AUTO_TEST_CASE(a_merged_output_elsewhere_is_a_run_of_its_own) {
  merge_into("all/a");
  out("cp -r p all/b");
  BOOST_TEST(cells("all", "overview", "run") == "all/a;all/b;");
  BOOST_TEST(has(err(0, "gzip -k all/a/*; analyzer all/a"), "skipped a second merged file"));
  write("all/a/cluster_communication.json", "");
  BOOST_TEST(tasks("all/a") == "rank 0 8000000;");
}

BOOST_AUTO_TEST_CASE(a_profile_keeps_its_place_and_hides_no_other_format) {
  out("cp $BIGSLICE p/z.json; mkdir stray; cp $BIGSLICE stray; echo {} > "
      "stray/communication_group.json");
  BOOST_TEST(cells("$TOIL p stray", "overview", "plugin") == "toil;hccl;bigslice;bigslice;");
  BOOST_TEST(has(quiet("cd p; analyzer --plugin=hccl"), "2 operations on 2 ranks"));
}

BOOST_AUTO_TEST_CASE(a_part_may_be_named_alone) {
  for (const char* tail : {"/..", "", "/communication.json"}) {
    BOOST_TEST(tasks(outputs[1] + tail) == "rank 1 2000000;", tail);
  }
  const std::string piped = "- < " + outputs[1] + "/communication.json";
  BOOST_TEST(tasks(piped) == "rank 0 2000000;");
  BOOST_TEST(has(err(0, "analyzer " + piped), "taken as rank 0"));
  BOOST_TEST(has(err(0, "analyzer --report=communication_matrix " + piped), "no matrix"));
}

BOOST_AUTO_TEST_CASE(a_merged_file_wins_and_a_missing_one_is_derived) {
  merge_into("p/cluster_analysis_output");
  BOOST_TEST(tasks("p") == "rank 0 8000000;");
  BOOST_TEST(figures("p", matrix, "op_sort src_rank") ==
             "a-total 0;a-total 1;Total Op Info 0;Total Op Info 1;");
  BOOST_TEST(cells("p/cluster_analysis_output", matrix, "op_sort") == "");
  write("p/cluster_analysis_output/cluster_communication.json", "");
  BOOST_TEST(tasks("p") == both);
  BOOST_TEST(has(err(0, "analyzer p"), "cluster_communication.json: the file is empty"));
}

BOOST_AUTO_TEST_CASE(two_merged_outputs_are_two_runs) {
  merge_into("all/a/cluster_analysis_output");
  merge_into("all/b");
  out("cp -r p/* all/a");
  BOOST_TEST(cells("all", "overview", "name tasks") == "a 1;b 1;");
  BOOST_TEST(cells("all", matrix, "run") == "all/a;all/a;all/a;all/a;");
}

BOOST_AUTO_TEST_CASE(the_later_capture_of_a_rank_wins) {
  rank(0, {collective("a@7", {timing(9)})}, {}, 10);
  BOOST_TEST(tasks("p") == "rank 0 9000000;rank 1 2000000;");
  BOOST_TEST(has(err(0, "analyzer p"), "rank 0 is read from p/host_0_10_ascend_pt"));
}

BOOST_AUTO_TEST_CASE(a_ranks_bad_file_costs_only_its_rows_and_is_told_once) {
  out(fmt::format("rm {}/communication.json; truncate -s -2 {}/communication.json", outputs[0],
                  outputs[1]));
  BOOST_TEST(figures("p", times, "rank_set rank_id elapse_time") == "(0, 1) 1 2;(0, 1) 1 2;");
  BOOST_TEST(has(err(0, "analyzer p"), "missing: ASCEND_PROFILER_OUTPUT/communication.json"));
  for (const std::string report : {"all", "groups", matrix}) {
    BOOST_TEST(out("analyzer p --report=" + report + " 2>&1 | grep -c truncated") == "1\n");
  }
}

BOOST_AUTO_TEST_CASE(a_cut_at_any_byte_keeps_the_parts_that_closed) {
  merged({under("a@7", {under("0", {timing(1, 0, 0, ",'Idle Time(ms)':NaN"),
                                    transports({transport("RDMA", 1, 1)})}),
                        under("1", {timing(1, 0, 0, ",'Idle Time(ms)':-Infinity")})})});
  const std::string text = read("m");
  std::string time_rows;
  std::string transport_rows;
  const std::size_t first = text.find("NaN}") + 4;
  for (std::size_t size = first; size < text.size(); ++size) {
    write(fmt::format("cut/{}", size), text.substr(0, size));
    time_rows += size < text.find("Infinity}") + 9 ? "0;" : "0;1;";
    if (size >= text.find("]}}") + 3) transport_rows += "RDMA;";
  }
  BOOST_TEST(cells("cut", times, "rank_id") == time_rows);
  BOOST_TEST(cells("cut", bandwidths, "transport_type") == transport_rows);
  BOOST_TEST(out("analyzer cut 2>&1 | grep -c 'JSON is truncated'") ==
             fmt::format("{}\n", text.size() - first));
}

BOOST_AUTO_TEST_CASE(odd_keys_and_figures_are_never_misread) {
  const std::string good = under("a@7", {under("0", {timing(1, 0, 0, ",'Wait Time(ms)':'soon'")}),
                                         under("first", {timing(2)}), under("notes", {})});
  save("m", {"'version':{'of':1}", under("(0)", {under("stepX", {good}), under("step2", {good})})});
  BOOST_TEST(figures("m", times, "iteration_id rank_id elapse_time wait_time") == "2 0 1 ;");
  const std::string warnings = err(0, "analyzer m");
  BOOST_TEST(has(warnings, "(0) > step2 > a@7 > 0 > Wait Time(ms)"));
  BOOST_TEST(has(warnings, "or rank: stepX"));
  BOOST_TEST(has(warnings, "or rank: first"));
  BOOST_TEST(lacks(warnings, "notes"));
}

BOOST_AUTO_TEST_CASE(what_holds_no_records_says_what_to_do) {
  out("rm p/*/*/*.json; cp -r p db; touch db/host_0_5_ascend_pt/ASCEND_PROFILER_OUTPUT/analysis.db;"
      "cp -r p raw; rmdir raw/*/*/; mkdir other; echo {} > none");
  save("groups", {"'collective':[[0]],'p2p':[]"});
  for (const auto& [input, cause] :
       {std::pair("p", "profile at Level1"), std::pair("db", "analysis.db: the file is empty"),
        std::pair("db/*/*/*.db", "the file is empty"), std::pair("raw", "no rank has the folder"),
        std::pair("other", "holds no HCCL communication files"),
        std::pair("none", "holds no HCCL communication records"),
        std::pair("groups", "only lists the groups")}) {
    BOOST_TEST(has(err(1, fmt::format("analyzer --plugin=hccl {}", input)), cause));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace hccl_files_test
