// A suggestion is a fix as data. The plugin interface's tuning.h says what each member means.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/table.hpp"

namespace analyzer {

// An empty text is null in the report.
struct Suggestion {
  std::string group;
  std::string setting;
  std::string current;
  std::string suggested;
  std::string reason;
  std::int64_t samples = 0;
  std::int64_t dissenting_runs = 0;
  std::string group_details;  // not in the report
};

using Suggestions = std::vector<Suggestion>;

// Writes a size, a time or a number of cores as a suggestion's value. 0 stands for unknown.
std::string value_text(double value);

// These two convert to and from the report `tuning`.
Table tuning_report(const Suggestions& suggestions);
Suggestions suggestions_in(const Table& report);

}  // namespace analyzer
