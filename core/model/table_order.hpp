#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace analyzer {

struct SortKey {
  std::string column;
  bool descending = false;
};

// Sorts by those keys that the table has, and keeps the first `limit` rows. Ties keep their order,
// null is last in both directions, and text goes by code point.
Table ordered(const Table& table, const std::vector<SortKey>& keys,
              std::optional<std::size_t> limit);

}  // namespace analyzer
