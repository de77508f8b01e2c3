// Answers the SQL statement of `analyzer query` from a result.
#pragma once

#include "model/result.hpp"

namespace analyzer {

struct QueryNames {
  Strings tables;                // in lower case; includes those that the statement defines itself
  Strings identifiers;           // in lower case; any of them may name a column
  bool asks_for_schema = false;  // if so, every table must exist
};

// Finds the tables that a statement names, from its text. SQLite could tell only once the tables
// exist, but a table is built only if it is named.
QueryNames names_in(std::string_view sql);

// One statement that reads a result's SQL tables. A mistake in the statement throws UsageError.
class Query {
 public:
  // Throws at once for any mistake that shows without the tables.
  explicit Query(std::string sql);

  const QueryNames& names() const { return names_; }
  // `known_tables` lists all plugins' tables, for the message about a missing table.
  Table answer(Result& result, const Strings& known_tables) const;

 private:
  std::string sql_;
  QueryNames names_;
};

}  // namespace analyzer
