#include <fmt/format.h>

#include "base/strings.hpp"
#include "support/scratch.hpp"

namespace compare_test {
namespace {

struct Traces : Scratch {
  using Groups = std::vector<std::pair<std::string, std::vector<int>>>;

  // Each group with its tasks' seconds.
  void trace(const std::string& file, const Groups& groups) const {
    analyzer::Strings events;
    for (const auto& [name, tasks] : groups) {
      for (const int seconds : tasks) {
        events.push_back(
            fmt::format(R"({{"ph":"X","name":"{}","ts":0,"dur":{}000000}})", name, seconds));
      }
    }
    write(file, "[" + analyzer::join(events) + "]");
  }

  std::string verdict(const std::vector<int>& base, const std::vector<int>& now,
                      const std::string& options = "") const {
    trace("base", {{"g", base}});
    trace("new", {{"g", now}});
    return run("analyzer compare base new --format=csv " + options + " | tail -1 | cut -d, -f5")
        .out;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(compare, Traces)

BOOST_AUTO_TEST_CASE(each_verdict_comes_with_the_largest_change_first) {
  trace("base", {{"slow", {10, 11}}, {"fast", {30, 31}}, {"even", {50, 51}}, {"gone", {7}}});
  trace("new", {{"slow", {31, 32}}, {"fast", {15, 15}}, {"even", {51, 52}}, {"come", {9}}});
  BOOST_TEST(
      quiet("analyzer compare base new --format=csv | cut -d, -f1-3,5 | sed s/000000000//g") ==
      "group,base_total_ns,new_total_ns,verdict\nslow,21,63,slower\nfast,61,30,faster\n"
      "come,,9,added\ngone,7,,removed\neven,101,103,same\n");
  BOOST_TEST(has(quiet("analyzer compare base new --report=changes --format=csv"), ",3.0,slower,"));
  BOOST_TEST(quiet("analyzer compare base new")
                 .starts_with("1 group slower, 1 faster, 1 added, 1 removed, 1 the same.\n"));
  BOOST_TEST(has(quiet("analyzer compare base new --format=markdown"),
                 "| slower | slow | 21.0 s | 1m 03s | 42.0 s | +200% |\n"));
}

BOOST_AUTO_TEST_CASE(a_change_within_the_spread_or_under_a_fifth_is_noise) {
  BOOST_TEST(verdict({2, 10, 30, 6}, {4, 15, 45, 8}) == "same\n");
  BOOST_TEST(verdict({12, 12, 12, 12}, {18, 18, 18, 18}) == "slower\n");
  BOOST_TEST(verdict({100, 100}, {115, 115}) == "same\n");
  BOOST_TEST(verdict({100, 100}, {115, 115}, "--fail-on=10%") == "slower\n");
  BOOST_TEST(verdict({100, 100}, {125, 125}, "--fail-on=50%") == "slower\n");
}

BOOST_AUTO_TEST_CASE(a_new_straggler_does_not_excuse_itself) {
  BOOST_TEST(verdict({10, 11, 10, 9, 10, 10}, {10, 11, 10, 9, 10, 90}) == "slower\n");
}

BOOST_AUTO_TEST_CASE(an_old_straggler_does_not_hide_a_regression) {
  BOOST_TEST(verdict({10, 11, 10, 9, 10, 10, 10, 300}, {20, 22, 20, 18, 20, 20, 20, 600}) ==
             "slower\n");
  BOOST_TEST(verdict({10, 11, 10, 9, 10, 10, 10, 300}, {10, 11, 10, 9, 10, 10, 10, 3000}) ==
             "slower\n");
}

BOOST_AUTO_TEST_CASE(a_hiccup_of_one_short_task_is_noise) {
  trace("base", {{"main", {900, 900}}, {"last", {3}}});
  trace("new", {{"main", {900, 900}}, {"last", {5}}});
  BOOST_TEST(quiet("analyzer compare base new --fail-on=10%").starts_with("No group changed"));
}

BOOST_AUTO_TEST_CASE(a_new_input_that_is_cut_off_does_not_pass) {
  out("head -c 6000 $BIGSLICE > cut");
  BOOST_TEST(
      has(err(3, "analyzer compare $BIGSLICE cut --fail-on=10%"), "the new input is incomplete"));
}

BOOST_AUTO_TEST_CASE(the_gate_fails_on_a_regression_of_its_size) {
  verdict({100, 100}, {125, 125});
  BOOST_TEST(has(err(3, "analyzer compare base new --fail-on=25% --limit=0"), "g got slower"));
  BOOST_TEST(run("analyzer compare base new --fail-on=26%").code == 0);
  BOOST_TEST(run("analyzer compare new base --fail-on=10%").code == 0);
  BOOST_TEST(run("analyzer compare base new").code == 0);
}

BOOST_AUTO_TEST_CASE(a_saved_result_gives_what_its_input_does) {
  for (const std::string input : {"$TOIL", "$SPARK", "$BIGSLICE", "$DUCC", "$HCCL"}) {
    quiet("analyzer " + input + " --order-by=group -o saved.json");
    const auto against = [&](const std::string& base) {
      return quiet("analyzer compare --fail-on=1%,warning --report=all --format=csv " + base + " " +
                   input);
    };
    BOOST_TEST(against("saved.json") == against(input));
  }
}

BOOST_AUTO_TEST_CASE(a_saved_result_may_be_reformatted_compressed_or_piped) {
  verdict({100, 100}, {125, 125});
  quiet("analyzer base -o saved.json");
  const std::string plain = quiet("analyzer compare saved.json new --format=csv");
  BOOST_TEST(has(plain, "slower"));
  for (const std::string save :
       {"python3 -m json.tool --sort-keys", "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'", "gzip"}) {
    BOOST_TEST(quiet(save + " < saved.json | analyzer compare - new --format=csv") == plain);
  }
  BOOST_TEST(quiet("analyzer compare - new --format=csv < <(cat base)") == plain);
}

BOOST_AUTO_TEST_CASE(findings_and_settings_that_changed_are_shown) {
  quiet("analyzer $TOIL -o now.json");
  quiet(
      "sed 's/single_machine/slurm/; s/\"kind\": \"skew\"/\"kind\": \"gc\"/' now.json > "
      "before.json");
  const std::string screen = quiet("analyzer compare before.json now.json");
  BOOST_TEST(has(screen, "new, warning: skew in Align"));
  BOOST_TEST(has(screen, "vanished, warning: gc in Align"));
  BOOST_TEST(has(screen, "batchSystem  slurm  single_machine"));
  BOOST_TEST(lacks(screen, "overprovisioned"));
  BOOST_TEST(has(err(3, "analyzer compare before.json now.json --fail-on=warning"), "skew is new"));
  BOOST_TEST(run("analyzer compare before.json now.json --fail-on=critical").code == 0);
}

BOOST_AUTO_TEST_CASE(a_new_run_that_failed_does_not_pass_for_a_fast_one) {
  quiet(
      "analyzer $TOIL -o base.json; sed '/\"outcome\": \"/s/succeeded/failed/' base.json > "
      "new.json");
  const Ran ran = run("analyzer compare base.json new.json --fail-on=10%");
  BOOST_TEST(ran.code == 3);
  BOOST_TEST(ran.out.starts_with("Failed.\n"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_compared_is_refused_with_the_cause) {
  quiet(
      "analyzer $TOIL -o whole.json; analyzer $TOIL $TOIL -o two.json; analyzer $TOIL --limit=2 -o "
      "short.json;"
      "sed s/succeeded/fine/ whole.json > word.json;"
      "analyzer $TOIL -o table.csv; head -c 3000 whole.json > cut.json;"
      "sed 's/\"schema_version\": 1/\"schema_version\": 9/' whole.json > later.json;"
      "sed 's/\\[\"Align\", /[/' whole.json > row.json");
  for (const auto& [base, cause] :
       {std::pair("two.json", "two.json: it holds 2 runs"),
        {"short.json", "--limit cut its groups short"},
        {"table.csv", "must be saved as JSON"},
        {"cut.json", "byte 3000: the saved result is damaged"},
        {"later.json", "a later analyzer saved it"},
        {"row.json", "row.json: the saved result is damaged: a row has"},
        {"word.json", "'fine' is none of unknown, succeeded, failed"},
        {"absent", "absent: No such file"}}) {
    BOOST_TEST(has(err(1, fmt::format("analyzer compare {} whole.json", base)), cause));
  }
  BOOST_TEST(has(err(2, "analyzer compare whole.json"), "BASE NEW"));
  BOOST_TEST(has(err(2, "analyzer compare whole.json $TOIL -o whole.json"), "it is an input"));
  BOOST_TEST(
      has(err(2, "analyzer compare whole.json $TOIL --report=change"), "did you mean 'changes'"));
  BOOST_TEST(has(err(2, "analyzer $TOIL --report=changes"), "needs two runs"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace compare_test
