// A text keeps the characters that are nearest to its two ends, and to each place where it first
// differs from another text. The rest gives way to ellipses.
#include "render/text/shortening.hpp"

#include <cctype>
#include <set>

#include "base/unicode.hpp"

namespace analyzer {
namespace {

constexpr std::string_view ellipsis = "…";

using Offsets = std::set<std::size_t>;  // in bytes

std::size_t common_prefix_length(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// Returns, for each text, the offsets at which it first differs from any other. `sorted` has no
// duplicates, so each such offset is the least common prefix of the neighbours between the two.
std::vector<Offsets> first_differences(const Strings& sorted) {
  std::vector<Offsets> differences(sorted.size());
  const auto walk = [&](auto index_at) {
    Offsets passed;
    for (std::size_t step = 1; step < sorted.size(); ++step) {
      const std::size_t offset =
          common_prefix_length(sorted[index_at(step - 1)], sorted[index_at(step)]);
      passed.erase(passed.upper_bound(offset), passed.end());
      passed.insert(offset);
      differences[index_at(step)].insert(passed.begin(), passed.end());
    }
  };
  walk([](std::size_t step) { return step; });
  walk([&](std::size_t step) { return sorted.size() - 1 - step; });
  return differences;
}

// Drops whole items from the end of a list, such as the steps of a stage. Returns an empty string
// if the text is no list, or would lose a difference.
std::string without_last_items(const std::string& text, const Offsets& differences,
                               std::size_t width) {
  for (auto end = text.rfind(", "); end != std::string::npos && end > width / 2;
       end = text.rfind(", ", end - 1)) {
    if (!differences.empty() && *differences.rbegin() > end) break;
    std::string kept = text.substr(0, end + 1).append(ellipsis);
    if (display_width(kept) <= width) return kept;
  }
  return "";
}

struct Glyph {
  std::string_view bytes;
  std::size_t offset = 0;
  std::size_t word = 0;  // the same for the glyphs of one word or number
  std::size_t distance = SIZE_MAX;
  bool is_kept = false;
};

std::vector<Glyph> glyphs_of(std::string_view text) {
  const auto is_in_word = [&](std::size_t at) {
    return std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::vector<Glyph> glyphs;
  for (std::size_t at = 0, word = 0; at < text.size(); at += glyphs.back().bytes.size()) {
    std::size_t end = at + 1;
    while (end < text.size() && (text[end] & 0xc0) == 0x80) ++end;  // UTF-8's continuation bytes
    if (at > 0 && !(is_in_word(at - 1) && is_in_word(at))) ++word;
    glyphs.push_back({text.substr(at, end - at), at, word});
  }
  return glyphs;
}

// Sets each glyph's distance from the nearest place that is worth keeping. The word at that place
// counts as nearer than its neighbours, so that it stays whole if it can.
void measure_distances(std::vector<Glyph>& glyphs, const Offsets& differences) {
  constexpr std::size_t other_word_factor = 4;
  const auto measure_from = [&](std::size_t anchor, std::size_t head_start) {
    for (std::size_t i = 0; i < glyphs.size(); ++i) {
      const std::size_t steps = std::max(i, anchor) - std::min(i, anchor);
      const std::size_t factor = glyphs[i].word == glyphs[anchor].word ? 1 : other_word_factor;
      glyphs[i].distance = std::min(glyphs[i].distance, head_start + steps * factor);
    }
  };
  measure_from(0, other_word_factor);
  measure_from(glyphs.size() - 1, other_word_factor);
  for (const std::size_t offset : differences) {
    const auto after = std::ranges::upper_bound(glyphs, offset, {}, &Glyph::offset);
    measure_from(after - glyphs.begin() - 1, 0);
  }
}

std::string kept_text(const std::vector<Glyph>& glyphs) {
  std::string text;
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    if (glyphs[i].is_kept) {
      text += glyphs[i].bytes;
    } else if (i == 0 || glyphs[i - 1].is_kept) {
      text += ellipsis;
    }
  }
  return text;
}

std::string shortened_around(const std::string& text, const Offsets& differences,
                             std::size_t width) {
  if (display_width(text) <= width) return text;
  if (std::string list = without_last_items(text, differences, width); !list.empty()) return list;
  std::vector<Glyph> glyphs = glyphs_of(text);
  measure_distances(glyphs, differences);
  std::vector<Glyph*> nearest_first;
  for (Glyph& glyph : glyphs) nearest_first.push_back(&glyph);
  std::ranges::stable_sort(nearest_first, {}, &Glyph::distance);
  nearest_first.resize(std::min(nearest_first.size(), width));
  for (Glyph* glyph : nearest_first) {
    glyph->is_kept = true;
    if (display_width(kept_text(glyphs)) <= width) continue;
    glyph->is_kept = false;
    break;
  }
  return kept_text(glyphs);
}

}  // namespace

Strings shortened_together(const Strings& texts, std::size_t width) {
  const std::set<std::string> distinct(texts.begin(), texts.end());
  const Strings sorted(distinct.begin(), distinct.end());
  const std::vector<Offsets> differences = first_differences(sorted);
  Strings shortened;
  for (const std::string& text : texts) {
    const auto index = std::ranges::lower_bound(sorted, text) - sorted.begin();
    shortened.push_back(shortened_around(text, differences[index], width));
  }
  return shortened;
}

std::string_view spoken_name(const Row& row) {
  const std::string_view group = row.text("group"), label = row.text("label");
  constexpr std::size_t longest_readable = 40;
  const bool is_unreadable = group.size() > longest_readable && label.size() < group.size();
  return !label.empty() && (is_unreadable || group.ends_with("." + std::string(label))) ? label
                                                                                        : group;
}

}  // namespace analyzer
