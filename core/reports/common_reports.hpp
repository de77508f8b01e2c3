// The reports that every plugin gets, computed from the common model alone.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "base/strings.hpp"
#include "model/report_selection.hpp"
#include "model/run.hpp"
#include "model/table.hpp"

namespace analyzer {

class RunAnalysis;

struct CommonReport {
  std::string_view name;
  std::string_view title;
  TableBuilder (*build)(RunAnalysis&);  // null for `findings`, which must wait for the advice
  // Why a run cannot give it, or empty if it can.
  std::string (*obstacle)(const Run&) = nullptr;
  // For one that is empty in most formats: whether it is worth pointing to.
  bool (*applies)(const Run&) = nullptr;
};

std::span<const CommonReport> common_reports();

// Whether no plugin may have a report of this name. This list never grows: a plugin's report wins
// over one that the host adds later.
bool is_reserved_report(std::string_view name);

// `label_of` gets the name of a group. The text that it gives must outlast the call.
TableBuilder findings_report(const ReportOptions& options, const std::vector<Finding>& findings,
                             const std::function<Value(const std::string&)>& label_of);

struct CommonTables {
  std::vector<Table> tables;
  std::vector<Finding> findings;
  Strings warnings;
};

// May replace the advice of one of the host's findings. It runs on the calling thread.
using Adviser = std::function<void(Finding&)>;

// Builds those of `names` that are common reports. None may have an obstacle.
CommonTables build_common_reports(const Run& run, const Strings& names,
                                  const ReportOptions& options = {}, unsigned threads = 1,
                                  const Adviser& advise = {});

}  // namespace analyzer
