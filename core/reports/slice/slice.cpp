#include "reports/slice/slice.hpp"

#include "base/errors.hpp"
#include "base/human_units.hpp"
#include "base/unicode.hpp"
#include "reports/slice/filter.hpp"
#include "reports/slice/regroup.hpp"

namespace analyzer {

void check_slice(const Slice& slice) {
  const std::string all = join(slice.where) + ", " + slice.group_by.value_or("");
  if (valid_utf8_length(all) < all.size())
    throw UsageError("--where and --group-by: " + std::string(must_be_utf8));
  for (const std::string& text : slice.where) parse_condition(text);
  if (slice.group_by) parse_grouping(*slice.group_by);
}

Strings take_slice(Run& run, const Slice& slice) {
  run.info.slice = slice;
  std::vector<Condition> conditions;
  for (const std::string& text : slice.where) conditions.push_back(parse_condition(text));
  Strings notes;
  if (std::ranges::any_of(conditions, &Condition::is_of_time)) {
    std::int64_t unplaced = 0;
    for (std::size_t row = 0; row < run.events.size(); ++row)
      unplaced += run.events[row].start_ns ? 0 : 1;
    if (unplaced > 0)
      notes.push_back("--where cannot place " + count_with_noun(unplaced, "event") +
                      " without a start time");
  }
  if (!conditions.empty()) {
    keep_matching(run, conditions);
    if (run.events.size() == 0 && run.groups.empty())
      notes.emplace_back("no event matches --where");
  }
  if (slice.group_by) regroup(run, parse_grouping(*slice.group_by));
  return notes;
}

}  // namespace analyzer
