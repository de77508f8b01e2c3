#include "json/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "json/byte_classes.hpp"

namespace analyzer::json {
namespace {

// Reads a text in chunks of 64 bytes, and finds each chunk's brackets that are outside strings.
template <class Classifier>
class Chunks {
 public:
  // `padded` is space for the last chunk. An array member would keep the others out of registers.
  Chunks(std::string_view text, std::array<char, chunk_bytes>& padded)
      : text_(text), padded_(padded) {}

  Mask opens = 0;
  Mask closes = 0;

  void read(std::size_t at) {
    chunk_ = text_.data() + at;
    if (text_.size() - at < chunk_bytes) {
      padded_.fill(' ');
      text_.copy(padded_.data(), chunk_bytes, at);
      chunk_ = padded_.data();
    }
    const ByteClasses found = Classifier::classify(chunk_);
    const Mask quotes = found.quotes & ~escaped_by(found.backslashes);
    // An opening quote counts as within its string, and a closing one does not.
    strings_ = Classifier::running_parity(quotes) ^ (Mask{0} - (strings_ >> 63U));
    opens = found.opens & ~strings_;
    closes = found.closes & ~strings_;
    controls_ = found.controls;
    const Mask words = found.above_colon & ~found.opens;
    suspect_quotes_ = quotes & strings_ & (words << 1U | ended_in_word_);
    ended_in_word_ = words >> 63U;
  }

  Mask damage() const {
    Mask found = suspect_quotes_ | (controls_ & strings_);
    for (Mask rest = controls_; rest != 0; rest &= rest - 1) {
      const char each = chunk_[std::countr_zero(rest)];
      if (each != '\n' && each != '\r' && each != '\t') found |= rest & -rest;
    }
    return found;
  }

 private:
  Mask escaped_by(Mask backslashes) {
    Mask escaped = ended_in_escape_;
    ended_in_escape_ = 0;
    for (Mask rest = backslashes & ~escaped; rest != 0;) {
      const Mask first = rest & -rest;
      escaped |= first << 1U;
      ended_in_escape_ = first >> 63U;
      rest &= ~(first | escaped);
    }
    return escaped;
  }

  std::string_view text_;
  std::array<char, chunk_bytes>& padded_;
  const char* chunk_ = nullptr;
  Mask strings_ = 0;
  Mask controls_ = 0;
  Mask suspect_quotes_ = 0;
  Mask ended_in_escape_ = 0;
  Mask ended_in_word_ = 0;
};

template <class Classifier>
Extent find_extent(std::string_view text) {
  std::array<char, chunk_bytes> padded{};
  Chunks<Classifier> chunk(text, padded);
  std::int64_t depth = 0;
  for (std::size_t at = 0; at < text.size(); at += chunk_bytes) {
    chunk.read(at);
    const Mask damage = chunk.damage();
    // Most chunks have too few closing brackets to end the container.
    const bool may_end = std::popcount(chunk.closes) >= depth;
    for (Mask rest = may_end ? chunk.closes : 0; rest != 0; rest &= rest - 1) {
      const Mask so_far = rest ^ (rest - 1);
      if (depth + std::popcount(chunk.opens & so_far) == std::popcount(chunk.closes & so_far)) {
        return {at + std::popcount(so_far), (damage & so_far) == 0};
      }
    }
    if (damage != 0) return {at + std::countr_zero(damage), false};
    depth += std::popcount(chunk.opens) - std::popcount(chunk.closes);
  }
  return {text.size(), false};
}

template <class Classifier>
Nesting find_nesting(std::string_view text) {
  std::array<char, chunk_bytes> padded{};
  Chunks<Classifier> chunk(text, padded);
  // A branch on whether a chunk has brackets is unpredictable, so the first pass only stores masks.
  std::vector<std::array<Mask, 2>> brackets((text.size() + chunk_bytes - 1) / chunk_bytes);
  for (std::size_t i = 0; i < brackets.size(); ++i) {
    chunk.read(i * chunk_bytes);
    brackets[i] = {chunk.opens, chunk.closes};
  }
  // Going backwards, an opening bracket stays open if no unmatched closing bracket follows it.
  Nesting nesting;
  std::size_t waiting = 0;
  for (std::size_t i = brackets.size(); i-- > 0;) {
    const auto [opens, closes] = brackets[i];
    if (nesting.settled == 0 && (opens | closes) != 0) {
      nesting.settled = i * chunk_bytes + std::bit_width(opens | closes);
    }
    if (static_cast<std::size_t>(std::popcount(opens)) <= waiting) {
      waiting += std::popcount(closes) - std::popcount(opens);
      continue;
    }
    for (Mask rest = opens | closes; rest != 0; rest ^= std::bit_floor(rest)) {
      const std::size_t bit = std::bit_width(rest) - 1;
      const std::size_t is_open = opens >> bit & 1U;
      if (is_open > waiting) {
        nesting.opened.push_back(i * chunk_bytes + bit);
      } else {
        waiting += 1 - 2 * is_open;
      }
    }
  }
  nesting.closed = waiting;
  std::reverse(nesting.opened.begin(), nesting.opened.end());
  return nesting;
}

#ifdef __x86_64__
[[gnu::target(ANALYZER_AVX2), gnu::flatten]] Extent find_extent_avx2(std::string_view text) {
  return find_extent<Avx2Classifier>(text);
}

[[gnu::target(ANALYZER_AVX2), gnu::flatten]] Nesting find_nesting_avx2(std::string_view text) {
  return find_nesting<Avx2Classifier>(text);
}
#endif

}  // namespace

Instructions best_instructions() {
#ifdef __x86_64__
  static const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
  if (has_avx2) return Instructions::avx2;
#endif
  return Instructions::portable;
}

Extent extent_of_container(std::string_view text, [[maybe_unused]] Instructions use) {
#ifdef __x86_64__
  if (use == Instructions::avx2) return find_extent_avx2(text);
#endif
  return find_extent<PortableClassifier>(text);
}

Nesting nesting_of(std::string_view text, [[maybe_unused]] Instructions use) {
#ifdef __x86_64__
  if (use == Instructions::avx2) return find_nesting_avx2(text);
#endif
  return find_nesting<PortableClassifier>(text);
}

}  // namespace analyzer::json
