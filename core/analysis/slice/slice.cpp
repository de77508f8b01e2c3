#include "slice.hpp"

#include "filter.hpp"
#include "regroup.hpp"

namespace analyzer {

void check_slice(const Slice& slice) {
  for (const std::string& text : slice.where) parse_condition(text);
  if (slice.group_by) parse_grouping(*slice.group_by);
}

void take_slice(Run& run, const Slice& slice) {
  run.info.slice = slice;
  std::vector<Condition> conditions;
  for (const std::string& text : slice.where) conditions.push_back(parse_condition(text));
  if (!conditions.empty()) keep_matching(run, conditions);
  if (slice.group_by) regroup(run, parse_grouping(*slice.group_by));
}

}  // namespace analyzer
