// Each stage's parents and outcome. No report shows them, so these tests look at the model.
#include "plugins/spark/log.hpp"
#include "support/parsed.hpp"

namespace spark_graph_test {

using namespace analyzer;

namespace {

struct Graph : SparkLog {
  // Returns text such as "stage 1.0 ok: stage 0.0;" for each stage, in name order.
  static std::string stages_in(const std::string& file) {
    const Parsed parsed("spark", file);
    const Names& names = parsed.names();
    Strings lines;
    for (const auto& [name, group] : parsed.records().groups) {
      if (names.text(group.kind) != "stage") continue;
      std::string& line =
          lines.emplace_back(fmt::format("{} {}:", names.text(name), name_of(group.status)));
      for (const Name input : group.inputs) line += fmt::format(" {}", names.text(input));
    }
    std::ranges::sort(lines);
    return join(lines, ";");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(spark, Graph)

BOOST_AUTO_TEST_CASE(a_stage_is_fed_by_the_attempts_of_its_parents_that_came_before_it) {
  const std::string child = ",'Parent IDs':[0,5]";
  log(stage_completed(0, 0, 10, 20) +
      stage_completed(1, 0, 20, 30, child + ",'Failure Reason':'x'") +
      stage_completed(0, 1, 30, 40) + stage_completed(1, 1, 40, 50, child) + stage_submitted(2));
  BOOST_TEST(stages_in(path("log")) ==
             "stage 0.0 ok:;stage 0.1 ok:;stage 1.0 failed: stage 0.0;"
             "stage 1.1 ok: stage 0.0 stage 0.1;stage 2.0 unfinished:");
}

// Adaptive execution ran stages 3 and 7 in jobs of their own, and later jobs skip their copies.
BOOST_AUTO_TEST_CASE(a_skipped_parent_stands_for_the_stage_that_wrote_its_shuffle) {
  BOOST_TEST(stages_in(SOURCE_DIR "/plugins/spark/sample/local-1798192760220.zstd") ==
             "stage 0.0 ok:;stage 1.0 ok:;stage 10.0 ok: stage 7.0;stage 2.0 ok:;stage 3.0 ok:;"
             "stage 5.0 ok: stage 3.0;stage 7.0 ok: stage 3.0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace spark_graph_test
