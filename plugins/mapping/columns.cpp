// Checks that a file has the columns that a mapping needs, whatever its format.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/rows.hpp"

namespace mapping {
namespace {

std::string lack_of_column(const std::string& name, const Strings& present) {
  constexpr std::size_t most_listed = 30;
  const std::string lack = fmt::format("the input has no column '{}'", name);
  if (const std::string near = sdk::nearest_word(name, present); !near.empty())
    return fmt::format("{}; did you mean '{}'?", lack, near);
  if (present.empty()) return lack + ".";
  return fmt::format(
      "{}; it has {}{}.", lack,
      fmt::join(std::span(present).first(std::min(present.size(), most_listed)), ", "),
      present.size() > most_listed ? " and more" : "");
}

}  // namespace

std::string column_key(const Input& input, std::string_view name) {
  std::string key = table::heading_key(name);
  const auto synonym = input.synonyms.find(key);
  return synonym == input.synonyms.end() ? key : synonym->second;
}

bool has_required_columns(const Input& input, const HasColumn& has) {
  return std::ranges::all_of(input.required_columns, [&](const Strings& choices) {
    return std::ranges::any_of(choices, has);
  });
}

void check_required_columns(const Input& input, const HasColumn& has, const Strings& present) {
  for (const Strings& choices : input.required_columns) {
    if (std::ranges::none_of(choices, has))
      throw Mistake(input.required_origin, lack_of_column(choices.front(), present));
  }
}

void check_used_columns(const RowRequest& request, const HasColumn& has, const Strings& present) {
  for (const auto& [name, first_use] : request.columns) {
    const bool is_optional = std::ranges::count(request.input.optional_columns,
                                                table::heading_key(name), table::heading_key) > 0;
    if (is_optional || name == path_column || name == key_column || has(name)) continue;
    throw Mistake(first_use, lack_of_column(name, present) +
                                 " If some files lack it, list it in input.optional_columns");
  }
}

}  // namespace mapping
