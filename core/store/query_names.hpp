// What a statement refers to, read from its text. SQLite itself can tell that only once the tables
// exist, and they are to be built only if they are named.
#pragma once

#include "base/strings.hpp"

namespace analyzer {

// All are in lower case.
struct QueryNames {
  Strings tables;                // with those that the statement defines itself
  bool asks_for_schema = false;  // so every table must exist
};

QueryNames names_in(std::string_view sql);

}  // namespace analyzer
