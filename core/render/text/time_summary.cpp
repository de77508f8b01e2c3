// Sums the report `wall_time` by cause, and picks the rows that are worth naming.
#include "render/text/time_summary.hpp"

#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "model/terms.hpp"
#include "model/time_causes.hpp"
#include "render/text/shortening.hpp"

namespace analyzer {
namespace {

constexpr std::size_t most_details = 3;
// A smaller part of a cause would be mistaken for its explanation.
constexpr double least_detail_share = 0.2;

// `rows` are those of one cause that have at least `least_detail_share` of it.
void add_details(std::vector<Row> rows, const Terms& terms, TimeSpent& spent) {
  const double whole_ns = spent.duration_ns;
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Row& row) { return row.number("duration_ns"); });
  Strings& details = spent.details;
  for (const Row& row : rows) {
    const double duration_ns = row.number("duration_ns");
    if (details.size() == most_details) break;
    const std::string name =
        printable(is_null(row["group"]) ? row.text("label") : spoken_name(row));
    // "work items at work" needs no detail "work items".
    if (name.empty() || name == plural_of(terms.task)) continue;
    if (details.empty()) spent.main_name = name;
    const std::string time = human_duration(duration_ns);
    details.push_back(time == human_duration(whole_ns) ? name : fmt::format("{} ({})", name, time));
  }
}

}  // namespace

std::vector<TimeSpent> summarise_wall_time(const RunResult& run) {
  const Table* report = run.report("wall_time");
  if (!report) return {};
  const Terms terms = terms_of(run.info);
  // A run can have millions of groups, so the columns are looked up only once.
  const std::size_t cause_at = report->column_at("cause"), share_at = report->column_at("share"),
                    duration_at = report->column_at("duration_ns");
  const auto duration_of = [&](const Row& row) { return number_of(row[duration_at]).value_or(0); };
  std::map<std::string_view, std::vector<Row>> by_cause;
  report->for_each_row([&](Row row) {
    by_cause[optional_of<std::string_view>(row[cause_at]).value_or("")].push_back(row);
  });

  const bool has_steps = by_cause.contains(name_of(TimeCause::computing));
  std::vector<TimeSpent> causes;
  for (auto& [cause, rows] : by_cause) {
    TimeSpent spent{.cause = std::string(cause),
                    .what = printable(words_for_cause(cause, terms, has_steps)),
                    .is_unknown = cause == name_of(TimeCause::unknown)};
    for (const Row& row : rows) {
      spent.duration_ns += duration_of(row);
      spent.share += number_of(row[share_at]).value_or(0);
    }
    const double least_ns = spent.duration_ns * least_detail_share;
    std::erase_if(rows, [&](const Row& row) { return duration_of(row) < least_ns; });
    add_details(rows, terms, spent);
    causes.push_back(std::move(spent));
  }
  std::ranges::stable_sort(causes, std::greater(), &TimeSpent::duration_ns);
  return causes;
}

}  // namespace analyzer
