// The orders of --sort. A key that is not among a report's own gives the first of those.
#pragma once

#include "ducc/summary.hpp"
#include "ducc/work_items.hpp"

namespace ducc {

constexpr std::array<std::string_view, 5> summary_keys{"total", "max", "min", "items", "name"};
constexpr std::array<std::string_view, 7> item_keys{"seq",   "id",   "state", "qtime",
                                                    "ptime", "node", "pid"};

// What the classic layout prints for an absent text is sorted like any other.
constexpr std::string_view not_available = "<n/a>";

inline std::string_view shown_id(const WorkItems& items, const WorkItem& item) {
  return items.id_of(item).value_or(not_available);
}

inline std::string_view shown_node(const WorkItems& items, Word node) {
  return items.text_of(node).value_or("<unassigned>");
}

// Ties go by name.
void sort_summary(Summary& summary, std::string_view key);
// The items must be settled. Ties go by sequence number.
void sort_work_items(WorkItems& items, std::string_view key);

}  // namespace ducc
