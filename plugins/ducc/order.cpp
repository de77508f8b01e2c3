#include "ducc/order.hpp"

#include <algorithm>
#include <functional>

#include <analyzer/unicode.hpp>

namespace ducc {

using analyzer::unicode::utf16_less;

void sort_summary(Summary& summary, std::string_view key) {
  std::vector<Annotator>& rows = summary.annotators;
  std::ranges::stable_sort(rows, utf16_less, &Annotator::name);
  if (key == "name") {
    std::ranges::stable_sort(rows, utf16_less, &Annotator::display_name);
    return;
  }
  auto figure = &Annotator::total_ms;
  if (key == "max") figure = &Annotator::max_ms;
  if (key == "min") figure = &Annotator::min_ms;
  if (key == "items") figure = &Annotator::items;
  const bool ascending = key == "min";
  std::ranges::stable_sort(rows, [&](const Annotator& a, const Annotator& b) {
    return ascending ? a.*figure < b.*figure : a.*figure > b.*figure;
  });
}

void sort_work_items(WorkItems& items, std::string_view key) {
  if (key == "id" || key == "node") {
    std::ranges::stable_sort(items.all, utf16_less, [&, by_id = key == "id"](const WorkItem& item) {
      return by_id ? shown_id(items, item) : shown_node(items, item.node);
    });
    return;
  }
  std::function<std::int64_t(const WorkItem&)> rank;
  if (key == "state") rank = [](const WorkItem& item) { return static_cast<int>(item.state); };
  if (key == "qtime")
    rank = [&](const WorkItem& item) { return -items.queue_ms(item).value_or(-max_time_ms); };
  if (key == "ptime")
    rank = [&](const WorkItem& item) { return -items.processing_ms(item).value_or(-max_time_ms); };
  if (key == "pid") {
    rank = [&](const WorkItem& item) {
      return sdk::whole_number(items.text_of(item.pid).value_or("")).value_or(INT64_MAX);
    };
  }
  if (rank) std::ranges::stable_sort(items.all, {}, rank);
}

}  // namespace ducc
