// What people are shown of a comparison when they name no report: only what changed.
#pragma once

#include "model/table.hpp"
#include "render/formats.hpp"

namespace analyzer {

// The texts are printable. It refers to the result.
struct ComparisonSummary {
  std::string title;
  std::string verdict;
  bool is_worse = false;
  Strings sentences;
  Table groups;
  std::string groups_left_out;
  std::vector<Row> findings;
  Table settings;
  std::string settings_left_out;
};

// `result` has a base, and one run with the comparison's reports. `rows` bounds each table.
ComparisonSummary summarise_comparison(const Result& result, std::optional<std::size_t> rows);

void write_comparison_screen(const ComparisonSummary& summary, const Style& style, Output& out);

}  // namespace analyzer
