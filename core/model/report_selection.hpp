// Says which reports are wanted. The same rule selects among the reports of a log, a saved result,
// a comparison and a fleet.
#pragma once

#include <cctype>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/strings.hpp"
#include "model/run_info.hpp"

namespace analyzer {

constexpr std::size_t default_slowest_rows = 20;

// What the user may choose about the contents of the common reports.
struct ReportOptions {
  std::size_t slowest_rows = default_slowest_rows;
  std::vector<std::int64_t> slots;  // for `scaling`; by default, multiples of the run's own
  bool findings = false;            // diagnose the run, even if the report `findings` is not wanted
  // Compute only what a run's summary shows: the whole run's `parts`, and the sizes in `workload`.
  bool for_summary = false;
  Slice slice;
  std::optional<double> price;  // the price of one core-hour
  bool is_watched = false;      // the job may still be running, so say what it is doing
};

// Returns whether a plugin, an option or a report may have this name.
inline bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) || each == '_' || each == '-';
  };
  return !name.empty() && !name.starts_with('-') && std::ranges::all_of(name, is_plain);
}

// A report that some input can give.
struct OfferedReport {
  std::string name;
  bool of_plugin = false;
  bool has_classic = false;
};

struct ReportSelection {
  Strings named;       // named by the user, so an unavailable one is an error
  Strings implied;     // implied by the output format; always the host's reports
  Strings sql_tables;  // named by a query
  bool all = false;
  bool notes_on_gaps = true;  // with `all`, add a note for each report that is unavailable
  bool classic = false;       // the original tool's layout takes the place of tables
  ReportOptions options;

  // The output is a page, a trace or a database, which shows or stores each run in full.
  bool whole_runs = false;
  // The output is made of events, so add a note for a run that has only totals.
  bool needs_all_events = false;
  // Also return what a saved database needs in order to be sliced later.
  bool keeps_model = false;
  // Also return the paths of the files that were read, so that -o does not overwrite one.
  bool lists_files = false;
  // The output shows only this many rows of a plugin's own report, so the rest are just counted.
  std::size_t most_plugin_rows = SIZE_MAX;

  // Returns whether the output is a page or a trace.
  bool is_drawn() const { return whole_runs && !keeps_model; }
  bool includes(std::string_view plugin, const OfferedReport& report) const;
  // Returns the names in the order of output. A named report is listed even if it is not offered.
  Strings select(std::string_view plugin, const std::vector<OfferedReport>& offered) const;
};

// Returns the lower-case name of a report's SQL table. `plugin` is empty for the host's reports.
std::string sql_table_name(std::string_view plugin, std::string_view report);

}  // namespace analyzer
