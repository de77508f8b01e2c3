// Core time, prices, and the parts into which time divides.
#include "support/model.hpp"
#include "support/scratch.hpp"

namespace reports_money_test {

using namespace analyzer;
namespace {

struct Reserved : Model {
  void hours(std::string_view group, double start_h, double length_h, double cores,
             Event event = {}) {
    timed(group, start_h * 3600, length_h * 3600, "r", event);
    measure("requested_cores", "cores", cores);
  }

  void part(const std::string& metric, double value_ns) {
    measure(metric, "ns", value_ns);
    run.metrics[*run.find_metric(metric)].part_of_time = true;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(money, Reserved)

BOOST_AUTO_TEST_CASE(groups_and_their_parents_rank_by_reserved_core_time) {
  hours("long", 0, 4, 1);
  hours("wide", 0, 1, 16);
  group("long", "stage", group("a", "query").name);
  group("wide", "stage", group("b", "query").name);
  options.price = 0.5;
  BOOST_TEST(report("groups", "group price") == "wide 8.0;long 2.0;");
  BOOST_TEST(report("breakdown", "group price") == "b 8.0;a 2.0;");
  BOOST_TEST(report("overview", "held_core_ns price") == "- 10.0;");
}

BOOST_AUTO_TEST_CASE(a_run_pays_for_the_slots_that_it_holds) {
  hours("g", 0, 1, 2);
  hours("g", 0, 1, 2);
  hold("r", 2, 4 * 3600);
  options.price = 1;
  options.slots = {1, 2};
  BOOST_TEST(report("groups", "price") == "4.0;");
  BOOST_TEST(report("overview", "price") == "16.0;");
  BOOST_TEST(report("scaling", "slots price") == "1 10.0;2 16.0;");
  const Finding idle = build_common_reports(run, {"findings"}, options).findings.at(0);
  BOOST_TEST(idle.kind == "idle");
  BOOST_TEST(*idle.price == 12, boost::test_tools::tolerance(0.001));
}

BOOST_AUTO_TEST_CASE(without_held_slots_a_finding_is_priced_by_its_groups_cores) {
  hours("wide", 0, 1, 16, {.status = Status::failed});
  hours("wide", 1, 1, 16);
  hours("long", 2, 8, 1);
  options.price = 1;
  const Finding failures = build_common_reports(run, {"findings"}, options).findings.at(0);
  BOOST_TEST(*failures.share == 0.1, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(*failures.price == 16, boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(there_is_no_price_unless_one_is_given) {
  hours("g", 0, 1, 1);
  BOOST_TEST(!build_common_reports(run, {"groups"}).reports.at(0).find_column("price"));
}

BOOST_AUTO_TEST_CASE(time_divides_for_the_run_each_group_and_each_resource) {
  task("a", 60, {.resource = name("r")});
  part("read_time", 30);
  part("write_time", 15);
  task("b", 40, {.resource = name("r")});
  part("write_time", 40);
  task("unmeasured", 900);
  BOOST_TEST(report("parts", "scope name part time_ns share") ==
             "run - write_time 55 0.55;run - read_time 30 0.3;run - other 15 0.15;"
             "group a read_time 30 0.5;group a write_time 15 0.25;group a other 15 0.25;"
             "group b write_time 40 1.0;"
             "resource r write_time 55 0.55;resource r read_time 30 0.3;resource r other 15 0.15;");
}

BOOST_AUTO_TEST_CASE(parts_that_pass_their_whole_still_add_up_to_one) {
  task("a", 10);
  part("read_time", 15);
  part("write_time", 5);
  options.for_summary = true;
  BOOST_TEST(report("parts", "part share") == "read_time 0.75;write_time 0.25;");
}

BOOST_AUTO_TEST_CASE(a_resource_may_state_its_own_parts) {
  run.metrics.push_back({.name = "free_time", .unit = "ns", .part_of_time = true});
  run.resources[name("r")] = {
      .kind = name("host"), .start_ns = 0, .end_ns = 40, .measures = {{0, std::int64_t{10}}}};
  BOOST_TEST(report("parts", "scope kind part share") ==
             "run host free_time 0.25;run host other 0.75;resource host free_time 0.25;resource "
             "host other 0.75;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace reports_money_test
