// Sorts the reports' rows for --sort. A key of another report selects the default, the first key.
#pragma once

#include "ducc/summary.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

constexpr std::array<std::string_view, 5> summary_keys{"total", "max", "min", "items", "name"};
constexpr std::array<std::string_view, 7> item_keys{"seq",   "id",   "state", "qtime",
                                                    "ptime", "node", "pid"};

// The classic layout prints this for a missing text, and it is sorted like any other text.
constexpr std::string_view not_available = "<n/a>";

inline std::string_view shown_id(const WorkItems& items, const WorkItem& item) {
  return items.id_of(item).value_or(not_available);
}

inline std::string_view shown_node(const WorkItems& items, TextId node) {
  return items.text_of(node).value_or("<unassigned>");
}

// Ties are ordered by name.
void sort_summary(Summary& summary, std::string_view key);
// The items must be finalized. Ties are ordered by sequence number.
void sort_work_items(WorkItems& items, std::string_view key);

}  // namespace ducc
