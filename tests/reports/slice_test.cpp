// --where, --group-by and --price through the program.
#include "support/scratch.hpp"

namespace reports_slice_test {
namespace {

struct Sliced : Scratch {
  std::string groups(const std::string& arguments) const {
    return cells(arguments, "groups", "1,4");
  }
  std::string tasks(const std::string& arguments) const {
    return cells(arguments, "overview", "8");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(slice, Sliced)

BOOST_AUTO_TEST_CASE(conditions_on_names_add_up) {
  BOOST_TEST(groups("$TOIL --where group=Align") == "Align 6;");
  BOOST_TEST(groups("$TOIL --where status=failed") == "FetchReads 1;");
  BOOST_TEST(groups("$TOIL --where 'group~Reads$' --where 'status != failed'") ==
             "FetchReads 6;SplitReads 1;");
  BOOST_TEST(groups("$TOIL --where 'group!~s$'") == "Align 6;");
}

BOOST_AUTO_TEST_CASE(figures_take_units) {
  BOOST_TEST(groups("$TOIL --where 'duration>10s'") == "Align 1;");
  BOOST_TEST(groups("$TOIL --where 'duration_ns>=10000000000'") == "Align 1;");
  BOOST_TEST(groups("$TOIL --where 'requested_cores<1'") == "FetchReads 7;");
  BOOST_TEST(tasks("$TOIL --where 'peak_memory<1T'") == "21;");
  BOOST_TEST(has(err(1, "analyzer $TOIL --where 'peak_memory>3s'"), "'3s' is no number of bytes"));
}

BOOST_AUTO_TEST_CASE(an_event_lies_in_its_groups_parents_and_on_its_resources_host) {
  for (const std::string condition :
       {"group='query 0'", "query=0", "stage=0", "'query<1'", "'label~Jobs.java:65'"}) {
    BOOST_TEST(groups("$SPARK --where " + condition) == "stage 0.0 6;");
  }
  const std::string host =
      out("analyzer $SPARK --report=resources --format=tsv | tail -n 1 | cut -f3 | tr -d '\\n'");
  BOOST_TEST(tasks("$SPARK --where resource=" + host) == "24;");
  BOOST_TEST(groups("$SPARK --group-by=host") == host + " 24;");
}

BOOST_AUTO_TEST_CASE(a_window_keeps_what_overlaps_it) {
  write("t.json", R"([{"ph":"X","name":"a","ts":5000000,"dur":1000000,"pid":1,"tid":1},
    {"ph":"X","name":"b","ts":6000000,"dur":2000000,"pid":1,"tid":1},
    {"ph":"X","name":"c","ts":8000000,"dur":500000,"pid":1,"tid":1}])");
  BOOST_TEST(groups("t.json --where time=1s..3s") == "b 1;");
  BOOST_TEST(groups("t.json --where time=2s..") == "b 1;c 1;");
  BOOST_TEST(groups("t.json --where 'start>=2s'") == "c 1;");
  BOOST_TEST(groups("t.json --where 'end<=1s'") == "a 1;");
  BOOST_TEST(cells("t.json --where time=1s..3s", "overview", "7") == "2000000000;");
  BOOST_TEST(has(err(1, "analyzer t.json --where 'start>2026-01-01'"), "records no dates"));
  BOOST_TEST(tasks("$SPARK --where time=2026-01-01T00:00:00Z..2027-01-01") == "24;");
}

BOOST_AUTO_TEST_CASE(findings_see_only_the_slice) {
  BOOST_TEST(has(cells("$TOIL", "findings", "1"), "skew"));
  BOOST_TEST(lacks(cells("$TOIL --where 'duration<10s'", "findings", "1"), "skew"));
  BOOST_TEST(has(cells("$SPARK", "findings", "1"), "idle"));
  BOOST_TEST(lacks(cells("$SPARK --where 'stage!=3.0'", "findings", "1"), "idle"));
  BOOST_TEST(cells("$TOIL --group-by='(Ali|Call)'", "findings", "1,3")
                 .starts_with("overprovisioned Ali;skew Ali;"));
}

BOOST_AUTO_TEST_CASE(a_capture_regroups_what_it_matches) {
  BOOST_TEST(groups("$TOIL --group-by='.+(Reads)'") ==
             "Align 6;CallVariants 6;Reads 8;MergeCalls 1;");
  BOOST_TEST(groups("$TOIL --group-by='status~^f...'").starts_with("Align 6;"));
  BOOST_TEST(groups("$TOIL --group-by=status") == "ok 20;failed 1;");
  BOOST_TEST(groups("$SPARK --group-by=query") == "query 0 6;query 1 17; 1;");
  // Queries and jobs hold no stages any more.
  BOOST_TEST(cells("$SPARK --group-by=locality", "breakdown", "2") == "");
}

BOOST_AUTO_TEST_CASE(totals_are_sliced_by_group_or_refused) {
  out("analyzer --plugin=toil --raw $TOIL > raw.json");
  BOOST_TEST(groups("raw.json --where 'group!=Align' --group-by='.+(Reads)'") ==
             "CallVariants 6;Reads 8;MergeCalls 1;");
  BOOST_TEST(has(err(1, "analyzer raw.json --where status=failed"),
                 "raw.json: --where: the input has only each group's totals"));
  BOOST_TEST(has(err(1, "analyzer raw.json --group-by=resource"), "only each group's totals"));
}

BOOST_AUTO_TEST_CASE(a_wrong_slice_says_what_is_wrong) {
  for (const auto& [arguments, cause] :
       {std::pair("--where Align", "write KEY=VALUE"),
        std::pair("--where status=faild", "did you mean 'failed'"),
        std::pair("--where 'duration>5'", "'5' is no time"),
        std::pair("--where time=5s", "time=30s..2m"),
        std::pair("--where time=5s..1s", "does not end after"),
        std::pair("--group-by='(a'", "no regular expression"), std::pair("--price=-1", "no price"),
        std::pair("--where status=ok --report=jobs", "'jobs' is toil's own"),
        std::pair("--price=1 --format=classic", "classic layout")}) {
    BOOST_TEST(has(err(2, std::string("analyzer $TOIL ") + arguments), cause));
  }
  BOOST_TEST(has(err(1, "analyzer $SPARK --where locallity=x"), "did you mean 'locality'"));
  BOOST_TEST(has(err(1, "analyzer $SPARK --where 'rows_out>1'"), "unknown key 'rows_out'"));
  BOOST_TEST(has(err(0, "analyzer $HCCL --where time=0.."), "events without a start time"));
  BOOST_TEST(has(err(0, "analyzer $TOIL --where group=none"), "no event matches --where"));
}

BOOST_AUTO_TEST_CASE(a_result_says_which_slice_it_is) {
  BOOST_TEST(
      has(quiet("analyzer $TOIL --where group=Align"), "\nOnly the events where group=Align.\n"));
  quiet("analyzer $TOIL --where group=Align --group-by=label -o base.json");
  BOOST_TEST(has(err(1, "analyzer compare base.json $TOIL"),
                 "saved with --where 'group=Align' --group-by 'label'"));
  BOOST_TEST(quiet("analyzer compare base.json $TOIL --where group=Align --group-by=label "
                   "--format=tsv | cut -f1,5") == "group\tverdict\nAlign\tsame\n");
}

BOOST_AUTO_TEST_CASE(every_report_of_every_sample_can_be_sliced_on_any_threads) {
  for (const std::string input : {"$BIGSLICE", "$DUCC", "$HCCL", "$SPARK", "$TOIL"}) {
    const std::string command =
        "analyzer --report=all --format=json --price=2 --where 'duration>1ms' "
        "--group-by=resource " +
        input;
    BOOST_TEST((out(command + " -j1") == out(command + " -j4")), input);
  }
}

BOOST_AUTO_TEST_CASE(the_price_is_on_the_screen_and_in_json) {
  // A core-second then costs 1.
  const std::string screen = quiet("COLUMNS=120 analyzer $TOIL --price=3600");
  BOOST_TEST(has(screen, "The price is 55.97, for 56.0 s of core time."));
  BOOST_TEST(has(screen, "40% of the run, worth 22.2"));
  BOOST_TEST(has(quiet("analyzer $TOIL --price=3600 --format=json"), "\"price\": 22.2"));
}

BOOST_AUTO_TEST_CASE(a_comparison_has_the_ratio_of_prices_unless_the_base_is_free) {
  const std::string command = "analyzer compare $TOIL $TOIL --report=run_changes --format=tsv";
  BOOST_TEST(quiet(command + " --price=2 | grep ^price | cut -f2,5") == "money\t1.0\n");
  BOOST_TEST(quiet(command + " --price=0 | grep ^price | cut -f2,5") == "money\t\n");
  BOOST_TEST(lacks(quiet(command), "money"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace reports_slice_test
