#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/context.hpp"
#include "cli/help.hpp"
#include "cli/inputs.hpp"
#include "cli/output_writer.hpp"
#include "compare/compare.hpp"
#include "input/pipe_entry.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

// A side needs no more, so that a saved comparison is a baseline too.
const Strings reports_of_a_side{"overview", "groups"};

// Empty if it can be one.
std::string why_no_side(const RunResult& run, const Slice& slice) {
  const Table* groups = run.report("groups");
  if (!groups || !groups->find_column("key") || !groups->find_column("total_ns")) {
    return "it gives no report 'groups'";
  }
  if (run.info.slice != slice) return saved_with_other_slice(run.info.slice);
  if (groups->rows_left_out > 0) return "--limit cut its groups short; save it again without that";
  return "";
}

// The errors of a side that has none go to `result`, and `files` gets what was read.
std::optional<RunResult> read_side(const Context& context, const std::string& input,
                                   const Delivery& delivery, Result& result, Strings& files) {
  const CommandLine& line = context.line;
  if (is_pipe(input)) context.pool.add_pipe(read_pipe(context, input));
  Pipeline pipeline(context.pool, context.catalog, context.plugin, line.plugin_options,
                    {.implied = reports_of_a_side,
                     .all = delivery.holds_whole_runs(),
                     .notes_on_gaps = false,
                     .options = {.findings = true, .slice = line.slice, .price = line.price},
                     .files_read = delivery.wanted().files_read});
  const std::vector<Unit> units = pipeline.locate({input});
  files.push_back(input);
  files = files_of(std::move(files), units);
  Result side = std::move(pipeline).analyse(units);
  for (InputError& error : side.errors) {
    const auto extension = std::filesystem::path(input).extension();
    if (contains({".csv", ".tsv", ".md", ".txt"}, extension.string())) {
      error.message += ". A baseline must be saved as JSON or SQLite: -o NAME.json";
    }
    result.errors.push_back(std::move(error));
  }
  append_all(result.warnings, side.warnings);
  result.notes.insert(result.notes.end(), side.notes.begin(), side.notes.end());
  result.files_read.insert(result.files_read.end(), side.files_read.begin(), side.files_read.end());
  if (!side.errors.empty()) return std::nullopt;
  const std::string obstacle =
      side.runs.size() == 1
          ? why_no_side(side.runs.front(), line.slice)
          : fmt::format("it holds {} runs, and compare takes one on each side", side.runs.size());
  if (obstacle.empty()) {
    RunResult& run = side.runs.front();
    if (!run.saved_in.empty()) run.label = run.saved_in;
    return std::move(run);
  }
  result.errors.push_back({input, shown_path(input) + ": " + obstacle});
  return std::nullopt;
}

void check_comparison(const CommandLine& line, const Delivery& delivery) {
  if (line.operands.size() != 3) throw UsageError(fmt::format("usage: {}", compare_usage));
  if (line.operands[1] == line.operands[2] && is_pipe(line.operands[1])) {
    throw UsageError(shown_path(line.operands[1]) + " is named twice, but can be read only once");
  }
  if (delivery.wanted().classic) throw UsageError("a comparison has no classic layout");
  for (const std::string& name : delivery.wanted().named) {
    if (!find_named(comparison_reports, name)) {
      throw UsageError(unknown_word("report of a comparison", name, names_of(comparison_reports)));
    }
  }
}

}  // namespace

ExitCode compare_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(comparison_reports_help().substr(1));
  const Delivery delivery(context, context.plugin, Delivery::Subject::comparison);
  check_comparison(line, delivery);
  Result result;
  Strings files;
  const auto base = read_side(context, line.operands[1], delivery, result, files);
  auto now = read_side(context, line.operands[2], delivery, result, files);
  context.progress.clear();
  if (!base || !now) return conclude(result, line.strict, {});

  if (base->info.plugin != now->info.plugin) {
    result.notes.push_back(
        fmt::format("the runs are of two formats, {} and {}", base->info.plugin, now->info.plugin));
  }
  std::vector<Table> tables = compare_runs(*base, *now, line.gate.slowdown);
  // A saved comparison has those of its own base.
  std::erase_if(now->reports, [&](const Table& table) {
    return !table.of_plugin && find_named(tables, table.name);
  });
  now->reports.insert(now->reports.begin(), tables.begin(), tables.end());
  now->warnings.insert(now->warnings.begin(), base->warnings.begin(), base->warnings.end());
  result.base = base;
  result.base->info.input = base->label;
  result.runs.push_back(std::move(*now));
  const Strings objections = line.gate.objections(result);

  const ReportSelection& wanted = delivery.wanted();
  std::erase_if(result.runs.front().reports, [&](const Table& table) {
    return !delivery.holds_whole_runs() && !contains(wanted.named, table.name) &&
           !contains(wanted.implied, table.name) &&
           !(wanted.all && find_named(comparison_reports, table.name));
  });
  delivery.arrange(result);
  delivery.deliver(result, files);
  return conclude(result, line.strict, objections);
}

}  // namespace analyzer
