// Builds the data of a fleet's page: its verdict, its tables, and the wall times of slower jobs.
#include "base/unicode.hpp"
#include "render/html/pictures.hpp"
#include "render/text/sentences.hpp"
#include "render/text/shortening.hpp"

namespace analyzer::page {
namespace {

constexpr std::size_t most_drawn_trends = 200;
constexpr std::size_t most_trend_points = 400;
constexpr std::size_t widest_point_label = 60;

// `runs` are the rows of the fleet's `wall_times` for one job, oldest first.
Json wall_times_json(std::span<const Row> runs) {
  const std::size_t first_slow =
      std::ranges::find_if(runs, [](const Row& each) { return each["is_slow"] == Value(true); }) -
      runs.begin();
  const std::size_t stride = (runs.size() + most_trend_points - 1) / most_trend_points;
  std::vector<Json> points;
  // The points are chosen so that they include the first slow run.
  for (std::size_t i = first_slow % stride; i < runs.size(); i += stride)
    points.push_back(cells({runs[i]["wall_ns"], runs[i]["start_ns"],
                            elide(printable(runs[i].text("run")), widest_point_label)}));
  return object({{"plugin", json(runs[0]["plugin"])},
                 {"job", json(runs[0]["job"])},
                 {"points", list(points)},
                 {"firstSlow", count(first_slow / stride)}});
}

std::string_view tone_of(const Result& fleet) {
  const Row totals = fleet.fleet_totals();
  const Table* hosts = find_named(fleet.tables, "hosts");
  const bool needs_a_look =
      totals.number("lost_slot_hours") > 0 || totals.integer("unreadable") > 0 ||
      totals.integer("failed_runs") > 0 || totals.integer("incomplete_runs") > 0 ||
      find_named(fleet.fleet_facts, "wall_times")->row_count > 0 || (hosts && hosts->row_count > 0);
  return needs_a_look ? "warning" : "good";
}

}  // namespace

Json fleet_json(const Result& fleet, std::size_t most_bytes) {
  std::vector<Json> trends;
  const std::vector<Row> runs = find_named(fleet.fleet_facts, "wall_times")->rows();
  for (std::span rest = runs; !rest.empty() && trends.size() < most_drawn_trends;) {
    const auto job_runs = rest.first(rest[0].integer("runs_of_job"));
    trends.push_back(wall_times_json(job_runs));
    rest = rest.subspan(job_runs.size());
  }
  const Json drawn = list(trends);
  std::vector<Json> tables, if_empty;
  const std::size_t budget = bytes_left(most_bytes, drawn.size());
  for (const Table& table : fleet.tables) {
    tables.push_back(table_within(table, SIZE_MAX, table.name == "runs" ? budget / 2 : budget / 8));
    if_empty.push_back(json(why_empty(table, fleet.fleet_totals())));
  }
  const Strings sentences = fleet_sentences(fleet);
  const Strings details(sentences.begin() + 1, sentences.end());
  return object({{"verdict", verdict_json(sentences.front(), tone_of(fleet), details)},
                 {"tables", list(tables)},
                 {"ifEmpty", list(if_empty)},
                 {"wallTimes", drawn}});
}

}  // namespace analyzer::page
