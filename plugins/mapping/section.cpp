#include "mapping/section.hpp"

namespace mapping {

Strings Section::keys() const {
  Strings all;
  if (!table_) return all;
  for (const auto& [key, value] : *table_) all.emplace_back(key.str());
  std::ranges::stable_sort(all, {}, [&](const std::string& key) { return origin(key).line; });
  return all;
}

Origin Section::origin(std::string_view key) const {
  const toml::node* node = has(key) ? find(key) : table_;
  return {path_ + std::string(key), node ? node->source().begin.line : 1};
}

const Section& Section::with_keys(const Strings& allowed) const {
  for (const std::string& key : keys()) {
    if (!sdk::is_one_of(key, allowed))
      throw Mistake(origin(key), sdk::unknown_word_message("key", key, allowed));
  }
  return *this;
}

void Section::require(std::string_view key) const {
  if (!has(key)) throw Mistake(origin(key), "this key is required");
}

std::string Section::text(std::string_view key, std::string fallback) const {
  if (!has(key)) return fallback;
  if (const auto* given = find(key)->as_string()) return given->get();
  throw Mistake(origin(key), "it must be a text in quotes");
}

std::string Section::choice(std::string_view key, const Strings& allowed) const {
  text(key);  // throws for a list
  return has(key) ? texts(key, allowed).front() : "";
}

bool Section::flag(std::string_view key, bool fallback) const {
  if (!has(key)) return fallback;
  if (const auto* given = find(key)->as_boolean()) return given->get();
  throw Mistake(origin(key), "it must be true or false, without quotes");
}

Strings Section::texts(std::string_view key, const Strings& allowed) const {
  if (!has(key)) return {};
  Strings all;
  const auto add = [&](const toml::node& item) {
    if (!item.is_string()) throw Mistake(origin(key), "it must be a list of texts in quotes");
    const std::string& given = all.emplace_back(item.as_string()->get());
    if (!allowed.empty() && !sdk::is_one_of(given, allowed))
      throw Mistake(origin(key), sdk::unknown_word_message("value", given, allowed));
  };
  if (const toml::array* items = find(key)->as_array()) {
    for (const toml::node& item : *items) add(item);
  } else {
    add(*find(key));
  }
  return all;
}

std::vector<std::size_t> Section::positive_numbers(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* items = find(key)->as_array();
  std::vector<std::size_t> all;
  for (std::size_t i = 0; items && i < items->size(); ++i) {
    if (const auto number = (*items)[i].value<std::int32_t>(); number > 0) all.push_back(*number);
  }
  if (!items || all.size() < items->size())
    throw Mistake(origin(key), "it must be a list of whole numbers above 0");
  return all;
}

Sql Section::sql(std::string_view key) const {
  if (has(key) && text(key).find_first_not_of(" \t\r\n") == std::string::npos)
    throw Mistake(origin(key), "the expression is empty");
  return {text(key), origin(key)};
}

std::vector<NamedSql> Section::named_expressions() const {
  std::vector<NamedSql> all;
  for (const std::string& key : keys()) all.push_back({key, sql(key)});
  return all;
}

Section Section::section(std::string_view key) const {
  const Origin place = origin(key);
  if (has(key) && !has_table(key))
    throw Mistake(place, "it must be a table, such as [" + place.key + "]");
  return {has(key) ? find(key)->as_table() : nullptr, place.key + "."};
}

std::vector<Section> Section::sections(std::string_view key) const {
  if (!has(key)) return {};
  const Origin place = origin(key);
  if (!find(key)->is_array_of_tables())
    throw Mistake(place, "write each of these tables as [[" + place.key + "]]");
  std::vector<Section> all;
  for (const toml::node& item : *find(key)->as_array())
    all.emplace_back(item.as_table(), place.key + ".");
  return all;
}

}  // namespace mapping
