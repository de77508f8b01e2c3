// How the fleet merges run summaries into jobs, trends and hosts.
#include "fleet/merge.hpp"

#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "fleet/slowdown.hpp"
#include "model/job_name.hpp"
#include "model/json_writer.hpp"

namespace fleet_merge_test {
namespace {

namespace fleet = analyzer::fleet;

constexpr std::int64_t hour_ns = 3'600'000'000'000;

struct Merging {
  void add(fleet::RunSummary run, std::string input = "") {
    const std::string id = std::to_string(++added);
    merge.add({.id = id,
               .input = input.empty() ? "run" + id : std::move(input),
               .plugin = "p",
               .content = std::move(run)});
  }

  // Returns these columns of a report, with a space between cells and ';' after each row.
  std::string report(std::string_view name, const analyzer::Strings& columns) const {
    const auto all = fleet::Merge(merge).finish(std::nullopt, 0.1);
    std::string text;
    for (const analyzer::Row& row : analyzer::find_named(all.tables, name)->rows()) {
      for (const std::string& column : columns) {
        analyzer::JsonWriter(text).value(row[column]);
        text += &column == &columns.back() ? ';' : ' ';
      }
    }
    std::erase(text, '"');
    return text;
  }

  fleet::Merge merge;
  int added = 0;
};

// Returns the index of the first slow run, or 0 if there is no slowdown.
std::size_t first_slow_of(const std::vector<double>& wall_ns) {
  const auto step = fleet::find_slowdown(wall_ns, 0.1);
  return step ? step->first_slow : 0;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(fleet_merge, Merging)

BOOST_AUTO_TEST_CASE(a_name_loses_only_what_varies_from_run_to_run) {
  for (const auto& [name, job] : {std::pair("etl 2026-03-01", "etl #"),
                                  {"etl_2026-03-01T04:05:06.123Z_eu", "etl_#_eu"},
                                  {"etl-20260301-0405", "etl-#"},
                                  {"report 2026/03", "report #"},
                                  {"q88 stage 2", "q88 stage 2"},
                                  {"s3-1700000000", "s3-#"},
                                  {"load 0b9f8e3a-1c2d-4e5f-8a9b-0c1d2e3f4a5b", "load #"},
                                  {"top 2000", "top 2000"},
                                  {"hourly-2016-10-05:21", "hourly-#"},
                                  {"application_1724877841851_0016", "application_#"},
                                  {"sales 03/01/2026", "sales #"},
                                  {"sales 1.3.2026", "sales #"},
                                  {"load 0B9F8E3A1C2D", "load #"}}) {
    BOOST_TEST(analyzer::job_name(name, false) == job);
  }
  BOOST_TEST(analyzer::job_name("nightly-7.json.gz", true) == "nightly-#.json");
  BOOST_TEST(analyzer::job_name("2026-03-01_align", true) == "#_align");
}

BOOST_AUTO_TEST_CASE(workflows_that_are_kept_under_one_name_stay_apart) {
  add({.name = "store", .named_by_path = true, .groups = {{"Align"}, {"Call"}, {"Read"}}});
  add({.name = "store", .named_by_path = true, .groups = {{"Read"}, {"Train"}}});
  add({.name = "store", .named_by_path = true, .groups = {{"Trim"}, {"Call"}, {"Read"}}});
  add({.name = "app", .groups = {{"old plan"}}});
  add({.name = "app", .groups = {{"new plan"}}});
  BOOST_TEST(report("runs", {"job"}) == "store (Align);store (Train);store (Align);app;app;");
}

BOOST_AUTO_TEST_CASE(a_run_that_is_named_by_a_number_alone_goes_by_its_folders) {
  add({.name = "01", .named_by_path = true}, "logs/align/2026/01");
  add({.name = "2026-03-01", .named_by_path = true}, "logs/train/2026-03-01");
  for (const char* folder : {"logs/x/2026-03-01", "logs/y-20260301", "logs/z1"})
    add({.name = "trace", .named_by_path = true}, folder + std::string("/trace"));
  BOOST_TEST(report("runs", {"job"}) == "align/#/#;train/#;x/#/trace;y-#/trace;trace;");
}

BOOST_AUTO_TEST_CASE(waste_adds_up_a_jobs_runs_and_no_run_loses_more_than_it_had) {
  const auto loss = [](const char* kind, std::int64_t hours) {
    return fleet::Loss{.kind = kind, .slot_ns = hours * hour_ns};
  };
  add({.name = "once", .slot_ns = 10 * hour_ns, .losses = {loss("failures", 10), loss("gc", 4)}});
  add({.name = "daily", .slot_ns = 20 * hour_ns, .losses = {loss("spill", 5), loss("skew", 2)}});
  add({.name = "daily", .slot_ns = 20 * hour_ns, .losses = {loss("skew", 4)}});
  add({.name = "daily", .slot_ns = 4 * hour_ns});
  add({.name = "healthy", .slot_ns = 900 * hour_ns});
  add({.name = "unknown", .losses = {{.kind = "skew"}}});
  BOOST_TEST(report("waste", {"job", "runs", "lost_slot_hours", "share", "cause", "cause_runs",
                              "cause_slot_hours", "worst_run"}) ==
             "daily 3 11.0 0.25 skew 2 6.0 run3;once 1 10.0 1.0 failures 1 10.0 run1;");
}

BOOST_AUTO_TEST_CASE(a_trend_goes_by_start_and_leaves_out_runs_that_were_cut_short) {
  for (std::int64_t day = 9; day >= 0; --day) {
    add({.name = "etl",
         .complete = day != 6,
         .outcome = day == 7 ? analyzer::Outcome::failed : analyzer::Outcome::succeeded,
         .start_ns = day,
         .wall_ns = day == 6 || day == 7 ? 5 : (day < 5 ? 100 : 150)});
  }
  BOOST_TEST(report("trends", {"change", "since_run", "since_start_ns", "runs_before",
                               "runs_after"}) == "0.5 run5 5 5 3;");
}

BOOST_AUTO_TEST_CASE(only_a_step_that_lasts_is_a_slowdown) {
  BOOST_TEST(first_slow_of({100, 101, 99, 150, 151}) == 3U);
  BOOST_TEST(first_slow_of({100, 102, 400, 99, 101, 98, 100, 140, 143, 139, 141}) == 7U);
  BOOST_TEST(first_slow_of({200, 201, 199, 200, 202, 100, 101, 99, 100, 130, 131, 129}) == 9U);
  BOOST_TEST(first_slow_of({100, 110, 120, 130, 140, 150, 160, 170}) == 4U);
  BOOST_TEST(first_slow_of({100, 101, 99, 100, 102, 300}) == 0U);
  BOOST_TEST(first_slow_of({100, 101, 99, 100, 200, 201, 199, 200, 202, 100, 101}) == 0U);
  BOOST_TEST(first_slow_of({100, 100, 100, 100, 105, 105, 105}) == 0U);
  BOOST_TEST(first_slow_of({200, 200, 200, 100, 100, 100}) == 0U);
  BOOST_TEST(first_slow_of({100, 100, 200, 200}) == 0U);
}

BOOST_AUTO_TEST_CASE(among_several_steps_it_is_the_latest_level_that_counts) {
  // Each pair is a number of runs and the time that they took.
  const auto slowdown = [](std::initializer_list<std::pair<int, double>> levels) {
    std::vector<double> wall_ns;
    for (const auto& [runs, time] : levels) {
      for (int i = 0; i < runs; ++i) wall_ns.push_back(time * (1 + 0.02 * (i % 3 - 1)));
    }
    const auto step = fleet::find_slowdown(wall_ns, 0.1);
    return step ? fmt::format("{:.0f} to {:.0f} at {}", step->before_ns, step->after_ns,
                              step->first_slow)
                : "";
  };
  BOOST_TEST(slowdown({{20, 100}, {20, 400}, {10, 180}}) == "100 to 180 at 20");
  BOOST_TEST(slowdown({{30, 100}, {10, 300}, {30, 100}, {10, 150}}) == "100 to 150 at 70");
  BOOST_TEST(slowdown({{100, 100}, {100, 125}, {3, 250}}) == "125 to 250 at 200");
  BOOST_TEST(slowdown({{10, 100}, {10, 120}, {10, 140}, {10, 160}}) == "100 to 160 at 10");
  BOOST_TEST(slowdown({{30, 100}, {10, 300}, {30, 100}}) == "");
  BOOST_TEST(slowdown({{30, 100}, {5, 50}, {30, 100}}) == "");
}

BOOST_AUTO_TEST_CASE(a_job_with_two_usual_times_has_no_trend) {
  std::vector<double> wall_ns;
  for (const char each : std::string_view("..SSS.....SS..S..S.SSSS.SS....SS.S.SS.SS")) {
    wall_ns.push_back((each == 'S' ? 200 : 100) + static_cast<double>(wall_ns.size() % 3));
  }
  BOOST_TEST(first_slow_of(wall_ns) == 0U);
}

BOOST_AUTO_TEST_CASE(the_first_slow_run_is_slow_itself) {
  BOOST_TEST(first_slow_of({100, 101, 99, 100, 101, 200, 99, 200, 201, 199, 200, 202}) == 7U);
}

// The series are synthetic, with log-normal noise. --log_level=message shows the figures.
BOOST_AUTO_TEST_CASE(noise_is_seldom_a_trend_and_a_clear_step_usually_is) {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same series each time
  std::lognormal_distribution<double> noise(0, 0.1);
  for (const std::size_t runs : {6, 12, 30, 100}) {
    int false_alarms = 0, found = 0, placed = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      std::vector<double> wall_ns;
      for (std::size_t i = 0; i < runs; ++i) wall_ns.push_back(noise(random));
      false_alarms += first_slow_of(wall_ns) > 0 ? 1 : 0;
      const std::size_t step = runs * 2 / 3;
      for (std::size_t i = step; i < runs; ++i) wall_ns[i] *= 1.5;
      found += first_slow_of(wall_ns) > 0 ? 1 : 0;
      placed += first_slow_of(wall_ns) == step ? 1 : 0;
    }
    BOOST_TEST_MESSAGE(fmt::format("{} runs: {} false alarms, {} found, {} at the very run", runs,
                                   false_alarms, found, placed));
    BOOST_TEST(false_alarms <= 30);
    BOOST_TEST(found >= (runs < 12 ? 250 : (runs < 30 ? 850 : 980)));
  }
}

BOOST_AUTO_TEST_CASE(a_machine_is_judged_against_its_peers_in_the_same_runs) {
  for (int day = 0; day < 4; ++day) {
    add({.hosts = {{"bad disk", 100, 5}, {"sound", 100, 0}, {"slow", 100, 0, 250, hour_ns}}});
    add({.hosts = {{"of a bad job", 100, 50}, {"of it too", 100, 45}}});
    add({.hosts = {{"alone", 100, 50}}});
  }
  add({.hosts = {{"once", 100, 50, 300}, {"sound", 100, 0}}});
  BOOST_TEST(report("hosts", {"host", "problem", "runs", "times_peers", "lost_slot_hours", "failed",
                              "last_bad_run"}) ==
             "bad disk failing 4 null null 20 run10;slow slow 4 2.5 4.0 0 run10;");
}

BOOST_AUTO_TEST_CASE(runs_are_in_natural_order_and_no_two_have_one_label) {
  for (const char* input : {"r10", "r9", "r9#2", "r9", "r09"}) add({}, input);
  BOOST_TEST(report("runs", {"run"}) == "r09;r9;r9#2;r9#2#2;r10;");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace fleet_merge_test
