// The reports that every plugin gets, computed from the common model alone.
#pragma once

#include <span>
#include <string_view>

#include "run.hpp"
#include "table.hpp"
#include "words.hpp"

namespace analyzer {

class RunAnalysis;

struct CommonReport {
  std::string_view name;
  std::string_view title;
  TableBuilder (*build)(RunAnalysis&);
};

std::span<const CommonReport> common_reports();

// Whether the host has this report name, or keeps it for itself.
bool is_reserved_report(std::string_view name);

constexpr std::size_t default_slowest_rows = 20;

struct CommonTables {
  std::vector<Table> tables;
  Words warnings;
};

// Builds those of `names` that are common reports.
CommonTables build_common_reports(const Run& run, const Words& names,
                                  std::size_t slowest_rows = default_slowest_rows,
                                  unsigned threads = 1);

}  // namespace analyzer
