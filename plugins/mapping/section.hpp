// Reads the keys of one table of a mapping file, and throws a Mistake with the line and the key for
// any that is unknown or has the wrong type.
#pragma once

#include <toml++/toml.h>

#include "mapping/mapping.hpp"

namespace mapping {

class Section {
 public:
  // `table` is null for a table that the file leaves out, which reads as an empty one.
  Section(const toml::table* table, std::string path) : table_(table), path_(std::move(path)) {}

  bool exists() const { return table_ != nullptr; }
  bool has(std::string_view key) const { return find(key) != nullptr; }
  bool has_table(std::string_view key) const { return has(key) && find(key)->is_table(); }
  // Returns the keys in the order of the file.
  Strings keys() const;
  // For a key that is absent, this gives the line of the table.
  Origin origin(std::string_view key) const;

  // Returns this section, after checking that it has no other keys.
  const Section& with_keys(const Strings& allowed) const;
  void require(std::string_view key) const;

  std::string text(std::string_view key, std::string fallback = "") const;
  // Returns an empty string if the key is absent.
  std::string choice(std::string_view key, const Strings& allowed) const;
  bool flag(std::string_view key, bool fallback = false) const;
  // A single text counts as a list of one. If `allowed` is not empty, each must be among those.
  Strings texts(std::string_view key, const Strings& allowed = {}) const;
  std::vector<std::size_t> positive_numbers(std::string_view key) const;
  Sql sql(std::string_view key) const;
  // Reads every key of this table as an expression.
  std::vector<NamedSql> named_expressions() const;

  Section section(std::string_view key) const;
  std::vector<Section> sections(std::string_view key) const;

 private:
  const toml::node* find(std::string_view key) const { return table_ ? table_->get(key) : nullptr; }

  const toml::table* table_;
  std::string path_;  // such as "task.", or empty for the top level
};

}  // namespace mapping
