#pragma once

#include "model/result.hpp"
#include "store/query_names.hpp"

namespace analyzer {

// One statement that reads a result's SQL tables. A mistake in it is a UsageError.
class Query {
 public:
  // Finds what mistakes it can without the tables.
  explicit Query(std::string sql);

  const QueryNames& names() const { return names_; }
  // `known_tables` are those of all plugins, for the message about any other.
  Table answer(Result& result, const Strings& known_tables) const;

 private:
  std::string sql_;
  QueryNames names_;
};

}  // namespace analyzer
