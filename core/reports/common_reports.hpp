// Computes the reports that every plugin gets, from the common model alone. Their columns are
// declared in model/report_schemas.cpp. `findings` and `tuning` come from the diagnosis.
#pragma once

#include <span>
#include <string>

#include "reports/run_analysis.hpp"

namespace analyzer {

struct ReportBuilder {
  std::string_view name;
  Table (*build)(RunAnalysis&);
  // Returns why a run cannot give the report, or an empty string if it can.
  std::string (*why_unavailable)(const Run&) = nullptr;
  // Returns whether the run has any rows. It is set only for reports that most formats leave empty.
  bool (*has_rows)(const Run&) = nullptr;
};

std::span<const ReportBuilder> report_builders();

}  // namespace analyzer
