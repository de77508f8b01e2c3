// Builds the keys that match a group with its counterpart in another run. Ids shift when a program
// runs one more job, and many stages can share a name, so a key describes what the group does.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include <analyzer/sdk/text.hpp>

namespace spark {

// Hashes the words of a plan's text: its operators, tables and columns, but not its ids.
std::uint32_t hash_plan(std::string_view text);

// Returns the operator's name from an RDD's `Scope`, without the number of a WholeStageCodegen.
std::string operator_of_scope(std::string_view scope);

class KeyBuilder {
 public:
  // Returns a key such as "count at Jobs.java @scan sales @[map, union] @<plan hash> @<line number,
  // or 0> <dates and ids>". A repeated key gets the suffix "#2", "#3" and so on.
  std::string next(std::string_view label, const std::set<std::string>& operators = {},
                   std::uint32_t plan_hash = 0, std::string_view scans = "");

 private:
  analyzer::sdk::GroupKeys unique_keys_;
};

}  // namespace spark
