// The report `wall_time`, which gives every nanosecond of a run to one cause.
#include "reports/wall_time/account.hpp"

#include <cmath>

#include "reports/steps.hpp"

namespace analyzer {

void WallTimeAccount::add_gap(const Entry& gap, std::optional<Period> period) {
  Entry& sum = gaps_.try_emplace(key_of(gap), Entry{gap.cause, gap.group, gap.label}).first->second;
  sum.duration_ns = clamp_to_int64(Int128{sum.duration_ns} + gap.duration_ns);
  if (period) sum.when.add(*period, static_cast<double>(gap.duration_ns));
}

void WallTimeAccount::add_part(TimeCause cause, Name group, double part_ns,
                               const MainPeriod& when) {
  if (part_ns <= 0) return;
  const Entry entry{cause, group,
                    optional_of<std::string_view>(run_.group_label(group)).value_or(""), 0, when};
  parts_.emplace_back(entry, part_ns);
}

// Leaves one part for each key, in the order of the keys.
void WallTimeAccount::merge_parts() {
  const auto key = [&](const auto& part) { return key_of(part.first); };
  std::ranges::stable_sort(parts_, {}, key);
  std::size_t kept = 0;
  for (const auto& part : parts_) {
    if (kept > 0 && key(parts_[kept - 1]) == key(part)) {
      parts_[kept - 1].second += part.second;
    } else {
      parts_[kept++] = part;
    }
  }
  parts_.resize(kept);
}

// The wall time of a run that was stopped and resumed may leave out the pauses. They look like any
// other gap, so the excess comes out of the unexplained gaps first, and then out of the longest.
std::vector<WallTimeAccount::Entry> WallTimeAccount::gaps_within(std::int64_t available_ns,
                                                                 std::string_view rest_label) {
  Int128 excess_ns = -available_ns;
  for (const auto& [key, gap] : gaps_) excess_ns += gap.duration_ns;
  if (excess_ns < 0)
    add_gap({TimeCause::unknown, no_name, rest_label, clamp_to_int64(-excess_ns)}, std::nullopt);

  std::vector<Entry> gaps;
  for (const auto& [key, gap] : gaps_) gaps.push_back(gap);
  std::ranges::stable_sort(gaps, std::greater(), [](const Entry& gap) {
    return std::pair(gap.cause == TimeCause::unknown, gap.duration_ns);
  });
  for (Entry& gap : gaps) {
    const std::int64_t cut_ns = clamp_to_int64(std::clamp<Int128>(excess_ns, 0, gap.duration_ns));
    gap.duration_ns -= cut_ns;
    excess_ns -= cut_ns;
  }
  return gaps;
}

// Rounds the running total and not each part, so that the rounding errors cancel out.
std::vector<WallTimeAccount::Entry> WallTimeAccount::parts_scaled_to(std::int64_t busy_ns) const {
  long double all_ns = 0, so_far_ns = 0;
  for (const auto& part : parts_) all_ns += part.second;
  std::vector<Entry> entries;
  std::int64_t given_ns = 0;
  for (const auto& part : parts_) {
    so_far_ns += part.second;
    const std::int64_t scaled_ns = std::llround(so_far_ns / all_ns * busy_ns);
    const bool is_last = entries.size() + 1 == parts_.size();
    const std::int64_t due_ns = is_last ? busy_ns : std::min(busy_ns, scaled_ns);
    entries.emplace_back(part.first).duration_ns = due_ns - std::exchange(given_ns, due_ns);
  }
  return entries;
}

std::vector<WallTimeAccount::Entry> WallTimeAccount::finish(std::int64_t wall_ns,
                                                            std::int64_t busy_ns,
                                                            std::string_view rest_label) && {
  // An input may state a wall time that is shorter than its own tasks.
  busy_ns = parts_.empty() ? 0 : std::min(busy_ns, wall_ns);
  merge_parts();
  std::vector<Entry> entries = parts_scaled_to(busy_ns);
  for (const Entry& gap : gaps_within(wall_ns - busy_ns, rest_label)) {
    // A group can wait for slots both while other tasks run and while none does.
    const auto parts = std::span(entries).first(parts_.size());
    const auto same = std::ranges::lower_bound(parts, key_of(gap), {},
                                               [&](const Entry& each) { return key_of(each); });
    if (same == parts.end() || key_of(*same) != key_of(gap)) {
      entries.push_back(gap);
      continue;
    }
    Entry& entry = *same;
    entry.duration_ns += gap.duration_ns;
    if (gap.when.found().ns > entry.when.found().ns) entry.when = gap.when;
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.duration_ns == 0; });
  std::ranges::stable_sort(entries, std::greater(), &Entry::duration_ns);
  return entries;
}

Table wall_time_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  const Extent extent = analysis.extent();
  TableBuilder table = start_report("wall_time");
  const auto wall_ns = optional_of<std::int64_t>(analysis.cell(extent.wall_ns));
  if (wall_ns <= 0) return std::move(table).finish();

  WallTimeAccount account(run);
  std::int64_t busy_ns = 0;
  std::string_view rest_label = "the input has no start times";
  if (const Steps& steps = analysis.steps(); !steps.ranks.empty()) {
    busy_ns = account_for_steps(steps, account);
    rest_label = "outside the recorded steps";
  } else if (run.info.clock == Clock::per_resource || run.info.tasks_nest) {
    busy_ns = account_for_resources(analysis, account);
    if (busy_ns > 0) rest_label = "outside the recorded work";
  } else if (extent.start_ns && (analysis.all_tasks().start_ns || analysis.task_groups().empty())) {
    busy_ns = account_for_timeline(analysis, account);
    rest_label = "at the start or end";
  }
  const auto entries = std::move(account).finish(*wall_ns, busy_ns, rest_label);
  for (std::size_t i = 0; const auto& entry : entries) {
    prefetch_names(run.names, entries, i++, &WallTimeAccount::Entry::group);
    const auto& [period, gained_ns] = entry.when.found();
    const auto if_placed = [is_placed = gained_ns > 0](std::int64_t ns) {
      return is_placed ? Value(ns) : Value();
    };
    table.add({name_of(entry.cause), run.names.value(entry.group), text_or_null(entry.label),
               entry.duration_ns, ratio(entry.duration_ns, wall_ns), if_placed(period.start_ns),
               if_placed(period.length_ns())});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
