#include "ducc/work_items.hpp"

#include <algorithm>

namespace ducc {

void WorkItems::Sums::add(const WorkItem& item) {
  const Times& at = item.at_ms;
  finished += is_finished(item.state) ? 1 : 0;
  latest_ms = std::max({latest_ms, at.start, at.queued, at.operating, at.finish});
  if (at.start > 0 && !(first_start_ms && *first_start_ms <= at.start)) first_start_ms = at.start;
  if (item.node >= is_node.size()) is_node.resize(item.node + 1);
  is_node[item.node] = true;
}

void WorkItems::reserve_for(std::int64_t file_bytes) {
  // Reserving too much is harmless, because pages that are never touched take no memory.
  constexpr std::int64_t shortest_record_bytes = 200;
  if (!all.empty()) return;
  all.reserve(file_bytes / shortest_record_bytes);
  ids_.reserve(file_bytes / 3);
}

void WorkItems::add(const Record& record) {
  const std::string_view id = record.id.value_or("");
  in_order_ = in_order_ && (all.empty() || all.back().seq < record.seq);
  WorkItem& item = all.emplace_back();
  item.seq = record.seq;
  item.at_ms = record.at_ms;
  item.id_at = ids_.size();
  item.has_id = record.id.has_value();
  item.state = record.state;
  item.id_size = static_cast<std::uint32_t>(id.size());
  item.node = record.node;
  item.pid = record.pid;
  item.tid = record.tid;
  ids_ += id;
  sums_.add(item);
}

TextId WorkItems::intern(std::string_view text) {
  if (const auto known = text_ids_.find(text); known != text_ids_.end()) return known->second;
  texts_.emplace_back(text);
  return text_ids_[texts_.back()] = static_cast<TextId>(texts_.size());
}

void WorkItems::finalize(sdk::Figure now_ms) {
  if (!in_order_) {
    std::ranges::stable_sort(all, {}, &WorkItem::seq);
    const auto is_same = [](const WorkItem& a, const WorkItem& b) { return a.seq == b.seq; };
    all.erase(all.begin(), std::unique(all.rbegin(), all.rend(), is_same).base());
    sums_ = {};
    for (const WorkItem& item : all) sums_.add(item);
  }
  now_ms_ = now_ms.value_or(sums_.latest_ms);
}

}  // namespace ducc
