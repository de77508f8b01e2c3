#include "json/shapes.hpp"

#include <algorithm>
#include <cstring>

#include "json/plain_values.hpp"
#include "json/scan.hpp"

namespace analyzer::json {
namespace {

constexpr std::size_t max_shapes = 8;
constexpr int max_misses = 16;
constexpr int skip_after_misses = 256;

const char* end_of_skipped(const char* at, const char* end, std::size_t least_bytes) {
  if (at == end || (*at != '{' && *at != '[')) return nullptr;
  const Extent extent = extent_of_container({at, static_cast<std::size_t>(end - at)});
  return extent.is_whole && extent.bytes >= least_bytes ? at + extent.bytes : nullptr;
}

}  // namespace

Shape::Fixed::Fixed(std::string_view text) : text_(text) {
  const std::size_t bytes = std::min(text.size(), sizeof head_);
  std::memcpy(head_.data(), text.data(), bytes);
  std::memset(mask_.data(), 0xff, bytes);
}

inline bool Shape::Fixed::take(const char*& at, const char* end) const {
  const auto left = static_cast<std::size_t>(end - at);
  if (text_.size() > sizeof head_ || left < sizeof head_) {
    if (!std::string_view(at, left).starts_with(text_)) return false;
  } else {
    std::uint64_t differing = 0;
    for (std::size_t i = 0; i < head_.size(); ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, at + i * sizeof word, sizeof word);
      differing |= (word ^ head_[i]) & mask_[i];
    }
    if (differing != 0) return false;
  }
  at += text_.size();
  return true;
}

Shape::Shape(std::string_view record, std::span<const Gap> gaps, const Tape& tape,
             std::size_t first_step)
    : steps_(tape.steps() + first_step, tape.steps() + tape.size()) {
  const char* at = record.data();
  for (const Gap& gap : gaps) {
    parts_.push_back({Fixed({at, gap.text.data()}), gap.type,
                      gap.step == Gap::no_step ? gap.step : gap.step - first_step,
                      gap.least_bytes});
    at = gap.text.data() + gap.text.size();
  }
  last_ = Fixed({at, record.data() + record.size()});
}

#ifdef __x86_64__
[[gnu::target("prfchw")]]  // enables the write prefetch, a no-op on processors without it
#endif
std::size_t
Shape::match(std::string_view text, Tape& tape) const {
  Tape::Step* const steps = tape.room_for(steps_.size());
  for (std::size_t i = 0; i < steps_.size(); i += 2)
    __builtin_prefetch(steps + i + Tape::steps_ahead, 1);
  std::copy(steps_.begin(), steps_.end(), steps);
  const char* at = text.data();
  const char* const end = at + text.size();
  Tape::Step unwanted{};
  for (const Part& part : parts_) {
    if (!part.before.take(at, end)) return 0;
    Tape::Step& step = part.step == Gap::no_step ? unwanted : steps[part.step];
    step.text = at;
    if (part.type == Gap::fixed) continue;
    if (part.type == Gap::number) {
      at = end_of_plain_number(at, end, step.decimals, step.digits);
    } else {
      at = part.type == Gap::string ? end_of_plain_string(at, end)
                                    : end_of_skipped(at, end, part.least_bytes);
    }
    if (!at) return 0;
    step.text_size = static_cast<std::uint32_t>(at - step.text);
  }
  if (!last_.take(at, end)) return 0;
  tape.resize(tape.size() + steps_.size());
  return at - text.data();
}

std::size_t Shapes::match(std::string_view text, Tape& tape) {
  // Limit the text, so that a value's length always fits in Step::text_size.
  text = text.substr(0, std::size_t{1} << 30U);
  for (Shape& shape : shapes_) {
    const std::size_t length = shape.match(text, tape);
    if (length == 0) continue;
    if (&shape != shapes_.data()) std::rotate(shapes_.data(), &shape, &shape + 1);
    if (misses_ > 0) --misses_;
    return length;
  }
  return 0;
}

void Shapes::learn(std::optional<Shape> shape) {
  if (++misses_ == max_misses) {
    misses_ = max_misses / 2;
    records_to_skip_ = skip_after_misses;
  }
  if (!shape) return;
  if (shapes_.size() == max_shapes) shapes_.pop_back();
  shapes_.insert(shapes_.begin(), std::move(*shape));
}

}  // namespace analyzer::json
