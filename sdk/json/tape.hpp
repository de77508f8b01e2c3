#pragma once

#include <deque>
#include <string>
#include <vector>

#include <analyzer/json.hpp>

namespace analyzer::json {

// The calls of handlers that some text gives rise to. One thread can record them, and another make
// them later. Most of them point into that text.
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

  // A tape passes between cores, so both ask this early for the memory that they will need.
  static constexpr std::size_t steps_ahead = 48;

  std::size_t size() const { return size_; }
  const Step* steps() const { return steps_.data(); }

  // For steps that count once resize() takes them in.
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

  // For a text that is not in the input as it stands.
  std::string_view keep(std::string_view text) { return texts_.emplace_back(text); }

  void clear() {
    size_ = 0;
    texts_.clear();
  }

  // A handler may set `stopped`.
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
  // Out of line, so that add() is small enough to go into the parser's loops.
  [[gnu::noinline]] void grow(std::size_t size) { steps_.resize(2 * size + steps_ahead); }

  std::vector<Step> steps_;
  std::size_t size_ = 0;
  std::deque<std::string> texts_;
};

}  // namespace analyzer::json
