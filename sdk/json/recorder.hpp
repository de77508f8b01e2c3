// The handler that Parser gives to Boost.JSON. It follows the tree of nodes, and records on a tape
// the callbacks that a node wants. It also spots containers to skip, and learns record shapes.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <analyzer/json.hpp>
#include <boost/json/error.hpp>
#include <boost/json/string_view.hpp>

#include "json/blocks.hpp"
#include "json/scan.hpp"
#include "json/shapes.hpp"
#include "json/tape.hpp"

namespace analyzer::json {

class Recorder {
 public:
  using Error = boost::system::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_string_size = 0x7fff'ffff;  // the host's limit too
  static constexpr std::size_t max_key_size = max_string_size;

  Tape tape;
  const Node* recovery_list = nullptr;  // the list to recover in after damage
  bool entered_recovery_list = false;
  bool recovery_list_is_array = false;
  bool within_string = false;     // part of a string or key has arrived
  std::string_view non_finite;    // if set, the next null stands for this number
  const Node* records = nullptr;  // the list whose elements are matched by shape
  // The recorder sets one of these when it halts Boost.JSON: `skip_to` to continue after an
  // unwanted member, and `at_record` at the end of a record, as the next may match a known shape.
  const char* skip_to = nullptr;
  Shapes* at_record = nullptr;

  // Starts over, with `node` as the node of the next value.
  void restart(const Node& node) {
    next_ = &node;
    open_.clear();
    parts_.resize(0);
    within_string = false;
    record_start_ = nullptr;
  }

  // Announces the text that the parser gets next, which must stay valid as long as the tape.
  void look_at(std::string_view text, std::size_t skip_from) {
    start_ = text.data();
    end_ = text.data() + text.size();
    unscanned_ = start_ + skip_from;
    record_start_ = nullptr;
  }

  std::size_t depth() const { return open_.size(); }

  // Returns the shapes learnt for this node at the parser's current depth.
  Shapes& shapes_in(const Node& node) {
    const ShapesKey key(&node, open_.size(), !open_.empty() && open_.back().is_array);
    if (!last_shapes_ || last_shapes_->first != key)
      last_shapes_ = &*shapes_.try_emplace(key).first;
    return last_shapes_->second;
  }

  // Records and steps over the records at `at` that have a known shape. Returns where they end.
  const char* match_records(Shapes& shapes, const char* at) {
    // In text already scanned the parser skips nothing, so it may see errors that a shape misses.
    if (at < unscanned_) return at;
    while (const std::size_t length = shapes.match({at, end_}, tape)) at += length;
    return at;
  }

  // Starts noting the next record's shape: the keys and punctuation between its values.
  void watch_record(const char* start) {
    record_start_ = start;
    record_step_ = tape.size();
    has_shape_ = true;
    gaps_.clear();
  }

  void learn_record(Shapes& shapes, const char* end) {
    if (!record_start_) return;
    std::optional<Shape> shape;
    if (has_shape_) shape.emplace(std::string_view(record_start_, end), gaps_, tape, record_step_);
    shapes.learn(std::move(shape));
    record_start_ = nullptr;
  }

  // After the parser was reset, feeds it text that brings it to just after a value at this depth.
  template <class Write>
  void reopen(Write write) {
    opening_.clear();
    for (const Open& each : open_) opening_ += each.is_array ? "[" : R"({"":)";
    opening_ += R"("")";
    reopening_ = true;
    write(opening_);
    reopening_ = false;
  }

  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  bool on_object_begin(Error&) { return begin({Kind::object, "{"}); }
  bool on_array_begin(Error&) { return begin({Kind::array, "["}); }
  bool on_object_end(std::size_t, Error& error) { return end(error); }
  bool on_array_end(std::size_t, Error& error) { return end(error); }

  bool on_key_part(Text part, std::size_t, Error& error) {
    within_string = true;
    return append_part(part, error);
  }

  bool on_key(Text last, std::size_t, Error& error) {
    if (reopening_) return true;
    within_string = false;
    const bool is_plain = points_into_input(last);
    const std::string_view key = is_plain ? std::string_view(last) : joined(last);
    const Node& object = *open_.back().node;
    next_ = object.member(key);
    if (!next_) next_ = object.other_members_;
    if (is_plain && object.members_.empty() && next_) {
      add_gap({Gap::string, key}, object.on_key_ != nullptr);
    } else if (is_plain && object.on_key_) {
      add_gap({Gap::fixed, key.substr(0, 0)}, true);
    }
    if (object.on_key_) tape.add(object, Tape::Call::on_key, {Kind::string, key});
    if (next_ || !is_plain || !try_skip(last)) return true;
    error = halt_;
    return false;
  }

  bool on_string_part(Text part, std::size_t, Error& error) {
    within_string = true;
    return !wanted() || append_part(part, error);
  }
  bool on_string(Text last, std::size_t, Error&) {
    if (reopening_) return true;
    if (!within_string) add_gap({Gap::string, last}, wanted());
    if (std::exchange(within_string, false) && wanted()) has_shape_ = false;
    return scalar({Kind::string, last});
  }
  bool on_number_part(Text part, Error& error) {
    has_shape_ = false;
    return !wanted() || append_part(part, error);
  }
  bool on_int64(std::int64_t integer, Text last, Error&) {
    // Leave -0 unread, because an integer would lose its sign.
    const bool is_exact = integer != 0 || (last.size() == 1 && parts_.text().empty());
    return number({Kind::number, last, is_exact ? 0 : Value::unread, integer});
  }
  bool on_uint64(std::uint64_t, Text last, Error&) { return number({Kind::number, last}); }
  bool on_double(double, Text last, Error&) { return number({Kind::number, last}); }
  bool on_bool(bool value, Error&) { return literal({Kind::boolean, value ? "true" : "false"}); }
  bool on_null(Error&) {
    return literal(non_finite.empty() ? Value{Kind::null, "null"}
                                      : Value{Kind::number, non_finite});
  }
  static bool on_comment_part(Text, Error&) { return true; }
  static bool on_comment(Text, Error&) { return true; }

 private:
  static constexpr std::size_t max_gaps = 4096;

  struct Open {
    const Node* node;
    const Node* elements;  // null for an object
    bool is_array;
  };

  using ShapesKey = std::tuple<const Node*, std::size_t, bool>;

  void add_gap(Gap gap, bool gives_step) {
    if (!record_start_ || !has_shape_ || !points_into_input(gap.text)) return;
    if (gives_step) gap.step = tape.size();
    gaps_.push_back(gap);
    has_shape_ = gaps_.size() < max_gaps;
  }

  bool wanted() const { return next_ && next_->on_value_; }

  bool append_part(Text part, Error& error) {
    if (parts_.text().size() + part.size() > sdk::limits().record_bytes) {
      error = boost::json::error::string_too_large;
      return false;
    }
    parts_.append(part);
    return true;
  }

  // Returns false if the text came in parts, or the parser unescaped it into its own buffer.
  bool points_into_input(Text last) const {
    return parts_.text().empty() && std::less_equal()(start_, last.data()) &&
           std::less()(last.data(), end_);
  }

  [[gnu::noinline]] std::string_view joined(Text last) {
    parts_.append(last);
    const std::string_view whole = tape.keep(parts_.text());
    parts_.resize(0);
    has_shape_ = false;
    return whole;
  }

  bool try_skip(Text key) {
    if (key.data() < unscanned_) return false;
    const char* value = key.data() + key.size() + 1;
    if (end_ - value < 3 || *value != ':') return false;
    value += value[1] == ' ' ? 2 : 1;
    if (*value != '{' && *value != '[') return false;
    const Extent extent = extent_of_container({value, static_cast<std::size_t>(end_ - value)});
    // No byte is scanned twice, or the time would grow with the square of the nesting.
    unscanned_ = value + extent.bytes;
    // Skipping costs a reopen(), which takes about as long as parsing this many bytes.
    const std::size_t least_bytes = 64 + 32 * open_.size();
    if (!extent.is_whole || extent.bytes < least_bytes) return false;
    add_gap({.type = Gap::skipped, .text = {value, extent.bytes}, .least_bytes = least_bytes},
            false);
    skip_to = unscanned_;
    return true;
  }

  bool number(const Value& value) {
    add_gap({Gap::number, value.text}, wanted());
    return scalar(value);
  }

  bool scalar(Value value) {
    if (!wanted()) return true;
    if (!points_into_input(value.text)) value.text = joined(value.text);
    return literal(value);
  }

  bool literal(const Value& value) {
    if (wanted()) tape.add(*next_, Tape::Call::on_value, value);
    return true;
  }

  bool begin(const Value& value) {
    if (reopening_) return true;
    literal(value);
    const Node& node = next_ ? *next_ : nothing_;
    const bool is_array = value.kind == Kind::array;
    if (&node == recovery_list && (is_array ? node.elements_ : node.other_members_)) {
      entered_recovery_list = true;
      recovery_list_is_array = is_array;
    }
    // In a recursive format, the end of an inner record must not pass for that of the outer one.
    if (&node == records) record_start_ = nullptr;
    next_ = is_array ? node.elements_ : nullptr;
    open_.push_back({&node, next_, is_array});
    return true;
  }

  bool end(Error& error) {
    const Node& node = *open_.back().node;
    open_.pop_back();
    next_ = open_.empty() ? nullptr : open_.back().elements;
    if (node.on_end_) tape.add(node, Tape::Call::on_end);
    if (&node == records) record_start_ = nullptr;
    if (open_.empty() || open_.back().node != records) return true;
    Shapes& shapes = shapes_in(*records);
    if (!shapes.is_worth_trying()) {
      record_start_ = nullptr;
      return true;
    }
    at_record = &shapes;
    error = halt_;
    return false;
  }

  const Node nothing_{};
  const Error halt_ = boost::json::error::exception;  // any error would do
  const Node* next_ = nullptr;                        // for the next value; null if it is unwanted
  std::vector<Open> open_;
  Buffer parts_;  // the parts so far of a key, string or number that spans blocks
  const char* start_ = nullptr;
  const char* end_ = nullptr;
  const char* unscanned_ = nullptr;
  std::string opening_;
  bool reopening_ = false;

  std::map<ShapesKey, Shapes> shapes_;
  std::pair<const ShapesKey, Shapes>* last_shapes_ = nullptr;
  const char* record_start_ = nullptr;  // null unless a record is being watched
  std::size_t record_step_ = 0;
  bool has_shape_ = false;
  std::vector<Gap> gaps_;
};

}  // namespace analyzer::json
