// A job's work items, stored compactly because a job may have millions.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "ducc/files.hpp"

namespace ducc {

// The latest time that we accept, in the year 2255. It still fits in 64 bits as nanoseconds.
constexpr std::int64_t max_time_ms = 9'000'000'000'000;

// --sort=state uses the order of this enum.
enum class State : std::uint8_t {
  start,
  queued,
  operating,
  ended,
  error,
  retry,
  preempt,
  lost,
  unknown
};
constexpr std::array<std::string_view, 9> state_names{
    "start", "queued", "operating", "ended", "error", "retry", "preempt", "lost", "unknown"};
inline std::string_view name_of(State state) { return state_names[static_cast<int>(state)]; }
inline bool is_finished(State state) {
  return state == State::ended || state == State::error || state == State::lost;
}

// Milliseconds since 1970. DUCC writes -1 for a point that was not reached.
struct Times {
  static constexpr std::int64_t unrecorded = std::numeric_limits<std::int64_t>::min();

  std::int64_t start = unrecorded;
  std::int64_t queued = unrecorded;
  std::int64_t operating = unrecorded;
  std::int64_t finish = unrecorded;
};

// The id of an interned text that many items share, such as a node. 0 means no text.
using TextId = std::uint32_t;

// A work item as read from a file. A text whose field is absent is nullopt or 0.
struct Record {
  std::int64_t seq = 0;
  State state = State::unknown;
  Times at_ms;
  std::optional<std::string_view> id;
  TextId node = 0, pid = 0, tid = 0;
};

// A stored work item. It takes 64 bytes, plus its id in WorkItems::ids_.
struct WorkItem {
  std::int64_t seq;
  Times at_ms;
  std::uint64_t id_at : 48;
  bool has_id : 1;
  State state : 8;
  std::uint32_t id_size;
  TextId node, pid, tid;
};

class WorkItems {
 public:
  // Reserves memory for the records of a file of this size, so that they need not be moved.
  void reserve_for(std::int64_t file_bytes);
  TextId intern(std::string_view text);
  void add(const Record& record);
  // Call this after the last add(). It sorts by sequence number, and keeps the last record of each
  // number. Unfinished items last until `now_ms`, which defaults to the latest time in any record.
  void finalize(sdk::Figure now_ms);

  std::optional<std::string_view> id_of(const WorkItem& item) const {
    if (!item.has_id) return std::nullopt;
    return std::string_view(ids_.data() + item.id_at, item.id_size);
  }
  std::optional<std::string_view> text_of(TextId text_id) const {
    if (text_id == 0) return std::nullopt;
    return texts_[text_id - 1];
  }
  bool is_node(TextId text_id) const {
    return text_id < sums_.is_node.size() && sums_.is_node[text_id];
  }
  // Returns one more than the greatest TextId.
  std::size_t text_id_count() const { return texts_.size() + 1; }

  // Returns when the first item was handed out.
  sdk::Figure first_start_ms() const { return sums_.first_start_ms; }
  std::int64_t finished() const { return sums_.finished; }
  // These return the time from being handed out to being taken up, and from then to the end. They
  // return nullopt if a finished item's record lacks one of the two times.
  sdk::Figure queue_ms(const WorkItem& item) const {
    return between(item.at_ms.start, item.at_ms.operating, item.state);
  }
  sdk::Figure processing_ms(const WorkItem& item) const {
    return between(item.at_ms.operating, item.at_ms.finish, item.state);
  }

  std::vector<WorkItem> all;
  bool keeps_texts = true;  // whether to store id, node, pid and tid, which few reports show

 private:
  // Updated as items are added, to avoid extra passes over millions of items.
  struct Sums {
    std::int64_t finished = 0;
    std::int64_t latest_ms = 0;
    sdk::Figure first_start_ms;
    std::vector<bool> is_node;  // by TextId

    void add(const WorkItem& item);
  };
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  sdk::Figure between(std::int64_t from_ms, std::int64_t to_ms, State state) const {
    if (from_ms > 0 && to_ms > 0) return to_ms - from_ms;
    const bool lacks_field = from_ms == Times::unrecorded || to_ms == Times::unrecorded;
    if (state == State::ended || (is_finished(state) && lacks_field)) return std::nullopt;
    return from_ms <= 0 ? 0 : std::max<std::int64_t>(0, now_ms_ - from_ms);
  }

  std::string ids_;
  std::vector<std::string> texts_;
  boost::unordered_flat_map<std::string, TextId, TextHash, std::equal_to<>> text_ids_;
  Sums sums_;
  bool in_order_ = true;  // whether the sequence numbers so far are strictly increasing
  std::int64_t now_ms_ = 0;
};

// Adds the file's records to `items`, and warns of any that are damaged.
void read_work_items(const File& file, WorkItems& items, sdk::Sink& warnings);

}  // namespace ducc
