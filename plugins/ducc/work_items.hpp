#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace ducc {

// The greatest time that fits in 64 bits as nanoseconds, in the year 2255.
constexpr std::int64_t most_ms = 9'000'000'000'000;

// In the order in which they sort.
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

// A text that many items share. 0 is none.
using Word = std::uint32_t;

// As a file has it. A text is none where the field is absent.
struct Record {
  std::int64_t seq = 0;
  State state = State::unknown;
  Times at_ms;
  std::optional<std::string_view> id;
  Word node = 0, pid = 0, tid = 0;
};

// 64 bytes and its id, as jobs have millions.
struct WorkItem {
  std::int64_t seq;
  Times at_ms;
  std::uint64_t id_at : 48;
  bool has_id : 1;
  State state : 8;
  std::uint32_t id_size;
  Word node, pid, tid;
};

class WorkItems {
 public:
  // Makes room for the records of a file, so that they need not be moved.
  void expect(std::int64_t file_bytes);
  Word word_for(std::string_view text);
  void add(const Record& record);
  // Sorts by sequence number, and of two records with the same one keeps the later. What is
  // unfinished runs to `now_ms`, by default the latest time in any record.
  void settle(std::optional<std::int64_t> now_ms);

  std::optional<std::string_view> id_of(const WorkItem& item) const {
    if (!item.has_id) return std::nullopt;
    return std::string_view(ids_.data() + item.id_at, item.id_size);
  }
  std::optional<std::string_view> text_of(Word word) const {
    if (word == 0) return std::nullopt;
    return texts_[word - 1];
  }
  bool is_node(Word word) const { return word < sums_.is_node.size() && sums_.is_node[word]; }
  // One more than the greatest word.
  std::size_t word_count() const { return texts_.size() + 1; }

  // When the first item was handed out.
  std::optional<std::int64_t> first_start_ms() const { return sums_.first_start_ms; }
  std::int64_t finished() const { return sums_.finished; }
  // From being handed out to being taken up, and from there to the end. Null if the item got that
  // far and its record lacks one of the two times.
  std::optional<std::int64_t> queue_ms(const WorkItem& item) const {
    return between(item.at_ms.start, item.at_ms.operating, item.state);
  }
  std::optional<std::int64_t> processing_ms(const WorkItem& item) const {
    return between(item.at_ms.operating, item.at_ms.finish, item.state);
  }

  std::vector<WorkItem> all;
  bool keeps_texts = true;  // the id, node, pid and tid, which only some reports show

 private:
  // Kept as the items come, since each pass over millions of them takes a while.
  struct Sums {
    std::int64_t finished = 0;
    std::int64_t latest_ms = 0;
    std::optional<std::int64_t> first_start_ms;
    std::vector<bool> is_node;  // by word

    void add(const WorkItem& item);
  };
  struct TextHash : boost::hash<std::string_view> {
    using is_transparent = void;
  };

  std::optional<std::int64_t> between(std::int64_t from_ms, std::int64_t to_ms, State state) const {
    if (from_ms > 0 && to_ms > 0) return to_ms - from_ms;
    const bool lacks_field = from_ms == Times::unrecorded || to_ms == Times::unrecorded;
    if (state == State::ended || (is_finished(state) && lacks_field)) return std::nullopt;
    return from_ms <= 0 ? 0 : std::max<std::int64_t>(0, now_ms_ - from_ms);
  }

  std::string ids_;
  std::vector<std::string> texts_;
  boost::unordered_flat_map<std::string, Word, TextHash, std::equal_to<>> words_;
  Sums sums_;
  bool in_order_ = true;  // and no number has come twice
  std::int64_t now_ms_ = 0;
};

}  // namespace ducc
