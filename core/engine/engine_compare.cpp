// The engine's part in `analyzer compare`: it reads both runs, and hands them to compare/.
#include <filesystem>

#include <fmt/format.h>

#include "compare/compare.hpp"
#include "engine/engine.hpp"
#include "engine/report_checks.hpp"
#include "input/pipe_entry.hpp"
#include "model/report_schemas.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

// Returns why this result cannot be one side of a comparison, or an empty string if it can.
std::string why_not_comparable(const Result& side, const Slice& slice) {
  if (side.runs.size() != 1) {
    return fmt::format("it holds {} runs, and compare takes one on each side", side.runs.size());
  }
  const RunResult& run = side.runs.front();
  const Table* groups = run.report("groups");
  if (!groups || !groups->find_column("key") || !groups->find_column("total_ns")) {
    return "it gives no report 'groups'";
  }
  if (run.info.slice != slice) return saved_with_other_slice(run.info.slice);
  return groups->rows_left_out > 0 ? "--limit cut its groups short; save it again without that"
                                   : "";
}

// Moves the side's messages to `result`, and returns its run if it has a usable one.
std::optional<RunResult> take_side(Result side, const std::string& input, const Slice& slice,
                                   Result& result) {
  const std::string extension = std::filesystem::path(input).extension();
  if (contains({".csv", ".tsv", ".md", ".txt"}, extension)) {
    for (InputError& error : side.errors) {
      error.message += ". A baseline must be saved as JSON or SQLite: -o NAME.json";
    }
  }
  const std::string problem = side.errors.empty() ? why_not_comparable(side, slice) : "";
  if (!problem.empty()) side.errors.push_back({input, display_path(input) + ": " + problem});
  std::optional<RunResult> run;
  if (side.errors.empty()) run = std::move(side.runs.front());
  if (run && !run->saved_in.empty()) run->label = run->saved_in;
  side.runs.clear();
  result.append(std::move(side));
  return run;
}

}  // namespace

Result Engine::compare(const Request& request) {
  const ReportSelection& wanted = request.reports;
  const std::string& input = request.inputs.at(0);
  if (input == request.baseline && is_pipe(input)) {
    throw UsageError(display_path(input) + " is named twice, but can be read only once");
  }
  if (wanted.classic) throw UsageError("a comparison has no classic layout");
  check_report_names(wanted, comparison_reports(), "report of a comparison");

  Request side{
      .plugin = request.plugin, .plugin_options = request.plugin_options, .reports = wanted};
  side.reports.named.clear();
  // A comparison needs only these reports, so a saved comparison can be a baseline too.
  side.reports.implied = {"overview", "groups", "workload", "breakdown", "wall_time"};
  side.reports.all = wanted.whole_runs;
  side.reports.notes_on_gaps = false;
  side.reports.options = {.findings = true,
                          .slice = wanted.options.slice,
                          .price = wanted.options.price,
                          .is_watched = wanted.options.is_watched};
  Result result;
  const auto read_side = [&](const std::string& path) {
    side.inputs = {path};
    return take_side(read_runs(side), path, wanted.options.slice, result);
  };
  auto base = read_side(*request.baseline);
  auto now = read_side(input);
  if (!base || !now) return result;

  if (base->info.plugin != now->info.plugin) {
    result.notes.push_back(
        fmt::format("the runs are of two formats, {} and {}", base->info.plugin, now->info.plugin));
  }
  const std::vector<Table> changes = compare_runs(*base, *now, request.gate.slowdown);
  // If the new run is a saved comparison, it still has the changes against its own base.
  std::erase_if(now->reports, [&](const Table& each) {
    return !each.of_plugin && find_named(changes, each.name);
  });
  now->reports.insert(now->reports.begin(), changes.begin(), changes.end());
  now->warnings.insert(now->warnings.begin(), base->warnings.begin(), base->warnings.end());
  base->info.input = base->label;
  result.base = std::move(base);
  RunResult& run = result.runs.emplace_back(std::move(*now));

  result.gate_failures = request.gate.failures(result);
  std::erase_if(run.reports, [&](const Table& each) {
    // Here, --report=all means the reports of the comparison.
    ReportSelection selection = wanted;
    selection.all = wanted.all && find_named(changes, each.name);
    return !wanted.whole_runs && !selection.includes(run.info.plugin, {each.name, each.of_plugin});
  });
  sort_and_limit(result, request);
  return result;
}

}  // namespace analyzer
