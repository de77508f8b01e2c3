// A tape is a list of recorded handler calls. One thread can parse text onto a tape, and another
// can make the calls later. Most steps point into the parsed text, which must outlive them.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include <analyzer/json.hpp>

namespace analyzer::json {

class Tape {
 public:
  enum class Call : std::uint8_t { on_value, on_key, on_end };

  struct Step {
    const Node* node;
    const char* text;
    std::int64_t digits;
    std::uint32_t text_size;
    Call call;
    Kind kind;
    std::int8_t decimals;
  };

  // A tape passes between cores, so its writer and its reader both prefetch this many steps ahead.
  static constexpr std::size_t steps_ahead = 48;

  std::size_t size() const { return size_; }
  const Step* steps() const { return steps_.data(); }

  // Returns space for `count` more steps. They become part of the tape when resize() is called.
  Step* room_for(std::size_t count) {
    if (size_ + count + steps_ahead > steps_.size()) grow(size_ + count);
    return steps_.data() + size_;
  }
  void resize(std::size_t size) { size_ = size; }

  void add(const Node& node, Call call, const Value& value = {}) {
    Step& step = *room_for(1);
    ++size_;
    step.node = &node;
    step.text = value.text.data();
    step.digits = value.known_digits;
    step.text_size = static_cast<std::uint32_t>(value.text.size());
    step.call = call;
    step.kind = value.kind;
    step.decimals = static_cast<std::int8_t>(value.known_decimals);
  }

  // Stores a text that is not literally in the input, such as an unescaped string.
  std::string_view keep(std::string_view text) { return texts_.emplace_back(text); }

  void clear() {
    size_ = 0;
    texts_.clear();
  }

  // Makes the recorded calls from `first` up to `end`, or until a handler sets `stopped`.
  void play(std::size_t first, std::size_t end, const bool& stopped) const {
    for (const Step& step : std::span(steps() + first, end - first)) {
      if (stopped) return;
      __builtin_prefetch(&step + steps_ahead);
      const std::string_view text(step.text, step.text_size);
      if (step.call == Call::on_value) {
        step.node->on_value_({step.kind, text, step.decimals, step.digits});
      } else if (step.call == Call::on_key) {
        step.node->on_key_(text);
      } else {
        step.node->on_end_();
      }
    }
  }

 private:
  // Not inlined, so that add() is small enough to be inlined into the parser's loops.
  [[gnu::noinline]] void grow(std::size_t size) { steps_.resize(2 * size + steps_ahead); }

  std::vector<Step> steps_;
  std::size_t size_ = 0;
  std::deque<std::string> texts_;
};

}  // namespace analyzer::json
