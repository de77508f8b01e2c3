// Declares each of the host's reports once: its name, title and columns. The code that fills a
// report, the SQL schema, the help, the completion and the loader of saved results all read these.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/table_builder.hpp"

namespace analyzer {

struct ReportSchema {
  enum Trait : unsigned {
    priced = 1,       // --price adds a last column, `price`
    needs_clock = 2,  // many formats record too little for this report
    often_empty = 4,  // the screen suggests this report only if it has rows
  };

  std::string_view name;
  std::string_view title;
  std::vector<Column> columns;
  unsigned traits = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

using ReportSchemas = std::vector<ReportSchema>;

// Returns the reports that every plugin gets, in their default order.
const ReportSchemas& common_reports();
const ReportSchemas& comparison_reports();
const ReportSchemas& fleet_reports();
// Searches all three lists. Returns null for any other name.
const ReportSchema* find_report(std::string_view name);

// Starts the declared report of this name. `price` is the value of --price.
TableBuilder start_report(std::string_view name, std::optional<double> price = std::nullopt);

// Returns whether plugins may not use this name for a report. The list never grows: a plugin's
// report wins over one that the host adds later.
bool is_reserved_report(std::string_view name);

}  // namespace analyzer
