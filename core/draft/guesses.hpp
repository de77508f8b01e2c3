// Guesses which columns of a sample give the fields of a task.
#pragma once

#include <analyzer/values.hpp>

#include "draft/sample.hpp"

namespace analyzer {

struct Guess {
  std::string table;  // of the mapping: "task", "task.metrics" or "task.attributes"
  std::string key;
  std::string heading;
  std::string sql;
  Strings more_headings;  // of any other columns that `sql` reads
  std::string remark;     // what the user should check, or empty
};

struct Guesses {
  std::vector<Guess> fields;
  Strings problems;          // sentences about columns that look useful, but cannot be read
  table::Notation notation;  // what the sample shows about its dates and numbers
  std::optional<table::ValueReader::Ambiguity> ambiguity;
};

Guesses guess_fields(const TableSample& sample);

}  // namespace analyzer
