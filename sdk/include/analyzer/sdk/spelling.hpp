// Helpers for a message about a mistyped name, which should suggest the nearest real one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace analyzer::sdk {

// Returns how many letters must be added, removed or replaced to turn one text into the other. A
// swap of two adjacent letters counts as one edit.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) { return a[i - 1] == b[j - 1]; };
  std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
  const auto edits = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * (b.size() + 1) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& least = edits(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      least = std::min(
          {edits(i - 1, j) + 1, edits(i, j - 1) + 1, edits(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        least = std::min(least, edits(i - 2, j - 2) + 1);
      }
    }
  }
  return edits(a.size(), b.size());
}

namespace detail {

// A shorter text would match many unrelated words, so it does not count as an abbreviation.
constexpr std::size_t shortest_abbreviation = 3;

// Returns how many edits still count as a misspelling of `typed`.
inline std::size_t most_edits(std::string_view typed) {
  return std::max<std::size_t>(1, typed.size() / 3);
}

}  // namespace detail

// Returns the known word that `typed` probably misspells or abbreviates, or an empty string.
inline std::string nearest_word(std::string_view typed, const std::vector<std::string>& known) {
  std::size_t least = detail::most_edits(typed) + 1;
  std::string best;
  for (const std::string& word : known) {
    const bool abbreviates =
        typed.size() >= detail::shortest_abbreviation && word.starts_with(typed);
    if (!abbreviates && word.size() > typed.size() + least) continue;
    const std::size_t distance =
        abbreviates ? 1 : edit_distance(lower_case(typed), lower_case(word));
    if (distance < least) {
      least = distance;
      best = word;
    }
  }
  return best;
}

// Returns "unknown report 'grups'; did you mean 'groups'?", or lists the choices if none is close.
// Here, `what` is "report".
inline std::string unknown_word_message(std::string_view what, std::string_view typed,
                                        const std::vector<std::string>& known) {
  std::string message = "unknown " + std::string(what) + " '" + std::string(typed) + "'";
  if (const std::string near = nearest_word(typed, known); !near.empty())
    return message + "; did you mean '" + near + "'?";
  for (const std::string& word : known)
    message += (&word == known.data() ? "; choose from " : ", ") + word;
  return message;
}

}  // namespace analyzer::sdk
