// Keys that name a group in another run of the same program. Ids shift when it runs one job more,
// and the stages of all queries can have one name, so a key says what the group does.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include <analyzer/sdk/text.hpp>

namespace spark {

// Stands for the words of a plan's text: its operators, tables and columns, and none of its ids.
std::uint32_t mark_of_plan(std::string_view text);

// The operator that an RDD's `Scope` names, without its number.
std::string operator_of_scope(std::string_view scope);

class Keys {
 public:
  // "count at Jobs.java @scan sales @[map, union] @<the plan's mark> @<the line, or 0> <any dates
  // and ids>"
  std::string next(std::string_view label, const std::set<std::string>& operators = {},
                   std::uint32_t plan_mark = 0, std::string_view scans = "");

 private:
  analyzer::sdk::GroupKeys recurring_;
};

}  // namespace spark
