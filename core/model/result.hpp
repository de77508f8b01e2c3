// What the engine returns and the renderers read: runs, named tables, and messages.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "model/finding.hpp"
#include "model/live_run.hpp"
#include "model/report_selection.hpp"
#include "model/run_info.hpp"
#include "model/table.hpp"

namespace analyzer {

// A file that a plugin writes in its original tool's layout.
struct ClassicFile {
  std::string path;
  bool in_output_folder = false;  // missing folders on its path may be created
  Blob bytes;
};

struct RunResult {
  RunInfo info;
  std::string label;  // unique within the result; it fills the column `run`
  std::vector<Table> reports;
  std::vector<Finding> findings;  // costliest first; empty unless the run was diagnosed
  Strings available_reports;      // every report that this input could give
  Blob classic;
  std::vector<ClassicFile> classic_files;
  Strings warnings;
  std::string saved_in;        // the file that the run was loaded from, if it is a saved result
  std::optional<Table> model;  // see store/saved_model.hpp
  // For drawing a run whose resources have their own clocks: how far each clock is ahead.
  std::map<std::string, std::int64_t> clock_leads_ns;
  // The suggestions in the job's own syntax. Only `analyzer tune` and the page ask for them.
  std::string settings_file;
  std::optional<LiveRun> live;  // only under ReportOptions::is_watched

  // Returns the host's report of this name, never a plugin's, or null.
  const Table* report(std::string_view name) const {
    const Table* table = find_named(reports, name);
    return table && !table->of_plugin ? table : nullptr;
  }
  // Returns the one row of `overview`. If that report is missing, all cells read as null.
  Row overview() const {
    const Table* table = report("overview");
    return table && table->row_count > 0 ? table->row(0) : Row();
  }
};

struct InputError {
  std::string input;
  std::string message;  // includes the file's name
  Fault fault = Fault::none;
  bool is_usage = false;  // the mistake lies in the command line
};

// A result holds either `runs` or `tables`, never both.
struct Result {
  // In a comparison there is one run, whose reports begin with the comparison's.
  std::vector<RunResult> runs;
  std::optional<RunResult> base;  // in a comparison, the baseline
  // Tables that belong to no run: a fleet's reports, a query's answer, or a list of plugins.
  std::vector<Table> tables;
  Clock clock_of_tables = Clock::epoch;  // what the start times in `tables` count from
  // A fleet's `totals`, `plugins` and `wall_times`, which the renderers turn into sentences and
  // charts. They are not reports, so --report and --limit do not affect them.
  std::vector<Table> fleet_facts;

  std::vector<InputError> errors;
  Strings warnings;       // warnings that belong to no run
  Strings notes;          // remarks that do not mean a problem with any run
  Strings gate_failures;  // why --fail-on fails
  Strings inputs;         // the paths that were named or found
  Strings files_read;     // only under ReportSelection::lists_files
  Strings joined_units;   // the paths of the units that went into other units' runs

  bool is_fleet() const { return !fleet_facts.empty(); }
  Row fleet_totals() const { return find_named(fleet_facts, "totals")->row(0); }
  // Returns the names of the runs' reports or of `tables`, each once, in order of appearance.
  Strings report_names() const;
  // Moves the other's runs and messages to the end of this result's.
  void append(Result other);
};

// Keeps the selected tables, in the order of output.
void keep_selected(std::vector<Table>& tables, std::string_view plugin,
                   const ReportSelection& selection);

}  // namespace analyzer
