#include "spark/model/group_keys.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/text.hpp"

namespace spark {
namespace {

bool is_decimal(char each) { return each >= '0' && each <= '9'; }

// Calls `visit` with each run of letters, digits and dashes, and the character after it.
template <class Visit>
void for_each_word(std::string_view text, Visit visit) {
  const auto in_word = [](unsigned char each) { return std::isalnum(each) != 0 || each == '-'; };
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, in_word) - text.begin();
    visit(text.substr(0, length), text.substr(length, 1));
    text.remove_prefix(std::min(text.size(), length + 1));
  }
}

// Replaces each word of four or more digits with "*", and appends the word to `ids`. Such dates and
// ids change from run to run, whereas "q72" names a query.
std::string without_ids(std::string_view text, std::string& ids) {
  constexpr std::ptrdiff_t min_id_digits = 4;
  std::string plain;
  for_each_word(text, [&](std::string_view word, std::string_view after) {
    const bool is_id = std::ranges::count_if(word, is_decimal) >= min_id_digits;
    if (is_id) ids.append(" ").append(word);
    plain.append(is_id ? "*" : word).append(after);
  });
  return plain;
}

}  // namespace

std::uint32_t hash_plan(std::string_view text) {
  // A plan's text can be megabytes long, but it begins with the whole operator tree.
  constexpr std::size_t max_bytes = 16 << 10;
  // Use FNV-1a, because keys are saved and std::hash may change between library versions.
  std::uint32_t hash = 2166136261U;
  for_each_word(text.substr(0, max_bytes), [&](std::string_view word, std::string_view) {
    if (std::ranges::any_of(word, is_decimal)) return;
    for (const unsigned char each : word) hash = (hash ^ each) * 16777619U;
  });
  return hash;
}

std::string operator_of_scope(std::string_view scope) {
  std::string_view name = text_after(scope, R"("name":")").value_or("");
  name = name.substr(0, name.find('"'));
  if (name.starts_with("WholeStageCodegen")) return "WholeStageCodegen";
  return label_of(name);
}

std::string KeyBuilder::next(std::string_view label, const std::set<std::string>& operators,
                             std::uint32_t plan_hash, std::string_view scans) {
  std::string details;
  const std::size_t colon = label.rfind(':');
  const bool has_line = contains(label, " at ") && colon != std::string_view::npos &&
                        whole_number(label.substr(colon + 1));
  std::string key = without_ids(has_line ? label.substr(0, colon) : label, details);
  if (!scans.empty()) key += " @" + without_ids(scans, details);
  if (!operators.empty())
    key += without_ids(fmt::format(" @[{}]", fmt::join(operators, ", ")), details);
  if (plan_hash != 0) key += fmt::format(" @{:08x}", plan_hash);
  return unique_keys_.next(
      fmt::format("{} @{}{}", key, has_line ? label.substr(colon + 1) : "0", details));
}

}  // namespace spark
