// Helpers for strings and lists of names: splitting, joining, sorting, wrapping and suggesting.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <analyzer/sdk/spelling.hpp>

namespace analyzer {

using Strings = std::vector<std::string>;

// Leaves out empty parts.
Strings split(std::string_view text, char separator);
std::string join(const Strings& words, std::string_view separator = ", ");
// Returns "a", "a and b", or "a, b, c, d and 7 more".
std::string list_in_prose(Strings words);

inline bool contains(const Strings& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// Moves the items of `more` to the end of `all`.
template <class T, class Items>
void append_all(std::vector<T>& all, Items&& more) {
  std::ranges::move(more, std::back_inserter(all));
}

// Appends the words that `all` does not have yet.
inline void append_missing(Strings& all, const Strings& words) {
  for (const std::string& word : words) {
    if (!contains(all, word)) all.push_back(word);
  }
}

// Returns the `name` member of each item.
template <class Items>
Strings names_of(const Items& items) {
  Strings names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// Returns the first item with that `name`, or null.
template <class Items>
auto* find_named(Items&& items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

// Compares as text, but compares numbers by value: "run-9/a" comes before "run-10/a".
bool natural_less(std::string_view a, std::string_view b);

// Quotes a path for a command that a message suggests, unless it is safe in a shell as it is.
std::string shell_word(std::string_view text);

using sdk::nearest_word;
using sdk::unknown_word_message;
// Like nearest_word(), but for names in the user's data: `typed` may match any part of a name, and
// up to three names are returned if they are equally near.
Strings nearest_names(std::string_view typed, const Strings& known);

// Breaks text at spaces into lines of at most `width` columns, each ending in a line feed.
std::string wrap(std::string_view text, std::size_t width, std::size_t indent = 0);

}  // namespace analyzer
