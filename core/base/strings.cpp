#include "base/strings.hpp"

#include <analyzer/sdk/text.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/unicode.hpp"

namespace analyzer {
namespace {

bool is_decimal_digit(char each) { return each >= '0' && each <= '9'; }

// Removes the leading digits from `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
  const auto length = std::ranges::find_if_not(text, is_decimal_digit) - text.begin();
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(separator));
    if (!word.empty()) words.emplace_back(word);
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return words;
}

std::string join(const Strings& words, std::string_view separator) {
  return fmt::to_string(fmt::join(words, separator));
}

std::string list_in_prose(Strings words) {
  constexpr std::size_t max_named = 4;
  if (words.size() < 2) return join(words);
  const bool is_cut = words.size() > max_named;
  const std::string last = is_cut ? fmt::format("{} more", words.size() - max_named) : words.back();
  words.resize(is_cut ? max_named : words.size() - 1);
  return join(words) + " and " + last;
}

bool natural_less(std::string_view a, std::string_view b) {
  // This breaks the tie if the texts differ only in leading zeros.
  const bool tie = a < b;
  while (!a.empty() && !b.empty()) {
    if (is_decimal_digit(a[0]) && is_decimal_digit(b[0])) {
      const std::string_view of_a = take_number(a), of_b = take_number(b);
      if (of_a != of_b) return std::pair(of_a.size(), of_a) < std::pair(of_b.size(), of_b);
    } else if (a[0] != b[0]) {
      return a < b;
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? tie : a.empty();
}

std::string shell_word(std::string_view text) {
  const auto is_safe = [](unsigned char each) {
    return std::isalnum(each) != 0 ||
           std::string_view("_-./+,:@").find(static_cast<char>(each)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_safe)) return std::string(text);
  return "'" + boost::replace_all_copy(printable(text), "'", R"('\'')") + "'";
}

Strings nearest_names(std::string_view typed, const Strings& known) {
  constexpr std::size_t most_names = 3;
  const std::string wanted = sdk::lower_case(typed);
  std::size_t least = sdk::detail::most_edits(wanted);
  Strings nearest;
  for (const std::string& name : known) {
    const std::string lower = sdk::lower_case(name);
    const bool is_part =
        wanted.size() >= sdk::detail::shortest_abbreviation && sdk::contains(lower, wanted);
    const std::size_t size_difference =
        std::max(lower.size(), wanted.size()) - std::min(lower.size(), wanted.size());
    if (!is_part && size_difference > least) continue;
    const std::size_t distance =
        is_part ? std::min<std::size_t>(size_difference, 1) : sdk::edit_distance(wanted, lower);
    if (distance < least) nearest.clear();
    least = std::min(least, distance);
    if (distance == least && nearest.size() < most_names) nearest.push_back(name);
  }
  return nearest;
}

std::string wrap(std::string_view text, std::size_t width, std::size_t indent) {
  std::string wrapped;
  std::size_t column = 0;
  for (const std::string& word : split(text, ' ')) {
    if (column > 0 && column + 1 + display_width(word) > width) {
      wrapped += '\n';
      column = 0;
    }
    const std::size_t gap = column == 0 ? indent : 1;
    wrapped.append(gap, ' ').append(word);
    column += gap + display_width(word);
  }
  return wrapped + '\n';
}

}  // namespace analyzer
