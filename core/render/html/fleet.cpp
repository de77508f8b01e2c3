#include "render/html/fleet.hpp"

#include "render/text/fleet_text.hpp"

namespace analyzer::page {
namespace {

constexpr std::size_t most_drawn_trends = 200;
constexpr std::size_t most_trend_points = 400;

Json wall_times_json(const WallTimes& times) {
  const std::size_t stride = (times.ns.size() + most_trend_points - 1) / most_trend_points;
  std::vector<Json> points;
  // The first slow run is among them.
  for (std::size_t i = times.first_slow % stride; i < times.ns.size(); i += stride) {
    points.push_back(json(times.ns[i]));
  }
  return object({{"plugin", json(times.plugin)},
                 {"job", json(times.job)},
                 {"ns", list(points)},
                 {"firstSlow", count(times.first_slow / stride)}});
}

std::string_view tone_of(const FleetReport& report) {
  const auto has_rows = [&](std::string_view name) {
    const Table* table = find_named(report.tables, name);
    return table && table->row_count > 0;
  };
  const bool needs_a_look = report.totals.lost_slot_hours > 0 || report.totals.unreadable > 0 ||
                            report.totals.failed_runs > 0 || !report.wall_times.empty() ||
                            has_rows("hosts");
  return needs_a_look ? "warning" : "good";
}

}  // namespace

Json fleet_json(const FleetReport& report, std::size_t most_bytes) {
  std::vector<Json> trends;
  for (const WallTimes& each : report.wall_times) {
    if (trends.size() < most_drawn_trends) trends.push_back(wall_times_json(each));
  }
  const Json drawn = list(trends);
  std::vector<Json> tables, if_empty;
  const std::size_t room = most_bytes - drawn.size();
  for (const Table& table : report.tables) {
    tables.push_back(table_within(table, SIZE_MAX, table.name == "runs" ? room / 2 : room / 8));
    if_empty.push_back(json(why_empty(table, report.totals)));
  }
  const Strings sentences = fleet_sentences(report.totals);
  return object({{"verdict", object({{"headline", json(sentences.front())},
                                     {"tone", json(tone_of(report))},
                                     {"sentences", texts({sentences.begin() + 1, sentences.end()})},
                                     {"cautions", "[]"}})},
                 {"tables", list(tables)},
                 {"ifEmpty", list(if_empty)},
                 {"wallTimes", drawn}});
}

}  // namespace analyzer::page
