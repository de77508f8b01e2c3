#include "work_items.hpp"

#include <algorithm>

namespace ducc {

void WorkItems::add(const Record& record) {
  const std::string_view id = record.id.value_or("");
  all.push_back({record.seq, record.at_ms, ids_.size(), record.id.has_value(), record.state,
                 static_cast<std::uint32_t>(id.size()), word_for(record.node), word_for(record.pid),
                 word_for(record.tid)});
  ids_ += id;
}

Word WorkItems::word_for(std::optional<std::string_view> text) {
  if (!text) return 0;
  const auto [word, added] = words_.try_emplace(std::string(*text), word_count());
  if (added) texts_.emplace_back(*text);
  return word->second;
}

void WorkItems::settle(std::optional<std::int64_t> now_ms) {
  if (!std::ranges::is_sorted(all, {}, &WorkItem::seq)) {
    std::ranges::stable_sort(all, {}, &WorkItem::seq);
  }
  const auto is_same = [](const WorkItem& a, const WorkItem& b) { return a.seq == b.seq; };
  all.erase(all.begin(), std::unique(all.rbegin(), all.rend(), is_same).base());

  for (const WorkItem& item : all) {
    const Times& at = item.at_ms;
    now_ms_ = std::max({now_ms_, at.start, at.queued, at.operating, at.finish});
  }
  now_ms_ = now_ms.value_or(now_ms_);
}

std::optional<std::string_view> WorkItems::id_of(const WorkItem& item) const {
  if (!item.has_id) return std::nullopt;
  return std::string_view(ids_).substr(item.id_at, item.id_size);
}

std::optional<std::string_view> WorkItems::text_of(Word word) const {
  if (word == 0) return std::nullopt;
  return texts_[word - 1];
}

std::optional<std::int64_t> WorkItems::first_start_ms() const {
  std::optional<std::int64_t> first;
  for (const WorkItem& item : all) {
    if (item.at_ms.start > 0) first = std::min(first.value_or(most_ms), item.at_ms.start);
  }
  return first;
}

std::int64_t WorkItems::between(std::int64_t from_ms, std::int64_t to_ms) const {
  if (from_ms <= 0) return 0;
  return to_ms > 0 ? to_ms - from_ms : std::max<std::int64_t>(0, now_ms_ - from_ms);
}

std::int64_t WorkItems::queue_ms(const WorkItem& item) const {
  return between(item.at_ms.start, item.at_ms.operating);
}

std::int64_t WorkItems::processing_ms(const WorkItem& item) const {
  return between(item.at_ms.operating, item.at_ms.finish);
}

}  // namespace ducc
