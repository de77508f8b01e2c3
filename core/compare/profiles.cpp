#include "compare/profiles.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "model/table_builder.hpp"
#include "model/time_causes.hpp"
#include "model/well_known.hpp"

namespace analyzer {
namespace {

// The columns of the compared reports that grow with the number of steps.
const Strings columns_that_add_up{"wall_ns", "total_ns",  "duration_ns", "count",
                                  "wait_ns", "succeeded", "bytes_moved"};

Table scaled(const Table& report, double factor) {
  constexpr double largest = 9e18;  // fits in 64 bits
  TableBuilder table = TableBuilder::replacing(report);
  report.for_each_row([&](Row row) {
    std::vector<Value> cells = row.cells();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      auto* figure = std::get_if<std::int64_t>(&cells[i]);
      if (figure && contains(columns_that_add_up, report.columns[i].name))
        *figure = std::llround(std::clamp(static_cast<double>(*figure) * factor, 0.0, largest));
    }
    table.add(cells);
  });
  return std::move(table).finish();
}

std::vector<Row> kernels_of(const RunResult& run) {
  std::vector<Row> kernels = run.report("breakdown")->rows();
  std::erase_if(kernels, [](const Row& each) { return each.text("kind") != well_known::kernel; });
  return kernels;
}

std::map<std::string_view, double> time_by_cause(const RunResult& run) {
  std::map<std::string_view, double> times;
  if (const Table* account = run.report("wall_time"))
    account->for_each_row([&](Row row) { times[row.text("cause")] += row.number("duration_ns"); });
  return times;
}

}  // namespace

bool is_profile(const RunResult& run) {
  return run.info.recorded_steps() || time_by_cause(run).contains(name_of(TimeCause::computing));
}

std::optional<RunResult> scaled_to_same_steps(const RunResult& base, const RunResult& now) {
  const auto before = base.info.recorded_steps(), after = now.info.recorded_steps();
  if (!before || !after || before == after) return std::nullopt;
  const double factor = static_cast<double>(*after) / static_cast<double>(*before);
  RunResult result{.info = base.info, .findings = base.findings};
  for (const char* name : {"overview", "groups", "workload", "breakdown", "wall_time"}) {
    if (const Table* report = base.report(name)) result.reports.push_back(scaled(*report, factor));
  }
  return result;
}

KernelMatches::KernelMatches(const RunResult& base, const RunResult& now) {
  // If one run was saved without its kernels, all those of the other would seem new or gone.
  if (!base.report("breakdown") || !now.report("breakdown")) return;
  base_ = kernels_of(base);
  now_ = kernels_of(now);
  std::map<std::string_view, Match> by_name;
  for (const Row& each : base_) by_name[each.text("group")].base = &each;
  for (const Row& each : now_) by_name[each.text("group")].now = &each;
  for (const auto& [name, match] : by_name) matches_.push_back(match);
}

bool is_kernel(const Match& match) { return match.shown().text("kind") == well_known::kernel; }

Explanation explain_kernel(const Match& match) {
  if (!match.base || !match.now) return {};
  const std::int64_t before = match.base->integer("count"), after = match.now->integer("count");
  if (before <= 0 || after <= 0) return {};
  const double before_ns = Match::total_of(match.base) / static_cast<double>(before),
               after_ns = Match::total_of(match.now) / static_cast<double>(after);
  const std::string each_call = fmt::format("a call took {} instead of {}",
                                            human_duration(after_ns), human_duration(before_ns));
  if (before == after) return {"unknown", each_call};
  const std::string calls =
      fmt::format("{} instead of {}", count_with_noun(after, "call"), human_count(before));
  const bool is_by_count =
      static_cast<double>(after - before) * before_ns / match.change_ns() >= 0.5;
  return is_by_count ? Explanation{"task_count", calls + "; " + each_call}
                     : Explanation{"unknown", each_call + "; " + calls};
}

std::string why_steps_changed(const RunResult& base, const RunResult& now, bool is_slower) {
  // A smaller part of the change would be mistaken for its explanation.
  constexpr double min_named_share = 0.25;
  std::map<std::string_view, double> before = time_by_cause(base), after = time_by_cause(now);
  if (before.empty() || after.empty()) return "";
  const double change_ns = now.overview().number("wall_ns") - base.overview().number("wall_ns");
  std::multimap<double, std::string, std::greater<>> by_share;
  for (const auto& [cause, slower_ns] : is_slower ? after : before) {
    const double before_ns = is_slower ? before[cause] : slower_ns;
    const double after_ns = is_slower ? slower_ns : after[cause];
    const double share = (after_ns - before_ns) / change_ns;
    if (share < min_named_share || cause == name_of(TimeCause::unknown)) continue;
    by_share.emplace(share, fmt::format("{} went from {} to {}",
                                        words_for_cause(cause, terms_of(now.info), true),
                                        human_duration(before_ns), human_duration(after_ns)));
  }
  Strings parts;
  for (const auto& [share, part] : by_share) parts.push_back(part);
  return join(parts, "; ");
}

}  // namespace analyzer
