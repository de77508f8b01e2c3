#include <filesystem>

#include <fmt/format.h>

#include "compare.hpp"
#include "context.hpp"
#include "delivery.hpp"
#include "errors.hpp"
#include "help.hpp"
#include "inputs.hpp"
#include "pipe_entry.hpp"
#include "saved_result.hpp"
#include "tree.hpp"

namespace analyzer {
namespace {

// A side needs no more, so that a saved comparison is a baseline too.
const Words reports_of_a_side{"overview", "groups"};

// Null if it is for the plugins, which also say what is wrong with one that cannot be read.
EntryPtr saved_result_at(const Context& context, const std::string& input) {
  const EntryPtr pipe = is_pipe(input) ? read_pipe(context, input) : nullptr;
  try {
    EntryPtr entry = pipe ? pipe : InputTree().at({input});
    if (is_saved_result(*entry)) return entry;
  } catch (const std::runtime_error&) {
  }
  if (pipe) context.pool.add_pipe(pipe);
  return nullptr;
}

std::string options_text(const Slice& slice) {
  Words options;
  for (const std::string& condition : slice.where) options.push_back("--where '" + condition + "'");
  if (slice.group_by) options.push_back("--group-by '" + *slice.group_by + "'");
  return options.empty() ? "no --where or --group-by" : join(options, " ");
}

std::vector<RunResult> saved_runs(const Entry& file, const Slice& slice) {
  std::vector<RunResult> runs = read_saved_result(file, reports_of_a_side);
  const std::string path = shown_path(file.path());
  for (RunResult& run : runs) {
    run.label = path;
    const Table* groups = find_named(run.reports, "groups");
    if (!groups || !groups->find_column("key") || !groups->find_column("total_ns")) {
      throw std::runtime_error(path + ": the saved result lacks the report 'groups'");
    }
    if (run.info.slice != slice) {
      throw std::runtime_error(
          fmt::format("{}: it was saved with {}; give the same, or save it again", path,
                      options_text(run.info.slice)));
    }
    if (groups->rows_left_out > 0) {
      throw std::runtime_error(path + ": --limit cut its groups short; save it again without that");
    }
  }
  return runs;
}

// The errors of a side that has none go to `result`, and `files` gets what was read.
std::optional<RunResult> read_side(const Context& context, const std::string& input,
                                   bool list_files, Result& result, Words& files) {
  files.push_back(input);
  Result side;
  if (const EntryPtr saved = saved_result_at(context, input)) {
    side.runs = saved_runs(*saved, context.line.slice);
  } else {
    Pipeline pipeline(
        context.pool, context.catalog, context.plugin, context.line.plugin_options,
        {.implied = reports_of_a_side,
         .options = {.findings = true, .slice = context.line.slice, .price = context.line.price},
         .files_read = list_files});
    const std::vector<Unit> units = pipeline.locate({input});
    files = files_of(std::move(files), units);
    side = std::move(pipeline).analyse(units);
  }
  for (InputError& error : side.errors) {
    const auto extension = std::filesystem::path(input).extension();
    if (contains({".csv", ".tsv", ".md", ".txt"}, extension.string())) {
      error.message += ". A baseline must be saved as JSON: -o NAME.json";
    }
    result.errors.push_back(std::move(error));
  }
  result.notes.insert(result.notes.end(), side.notes.begin(), side.notes.end());
  result.files_read.insert(result.files_read.end(), side.files_read.begin(), side.files_read.end());
  if (!side.errors.empty()) return std::nullopt;
  if (side.runs.size() == 1 && find_named(side.runs.front().reports, "groups")) {
    return std::move(side.runs.front());
  }
  result.errors.push_back(
      {input, fmt::format("{}: it holds {} runs with groups, and compare takes one on each side",
                          shown_path(input), side.runs.size() == 1 ? 0 : side.runs.size())});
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
  const Delivery delivery(line, context.plugin, Delivery::Subject::comparison);
  check_comparison(line, delivery);
  Result result;
  Words files;
  const auto base =
      read_side(context, line.operands[1], delivery.wanted().files_read, result, files);
  auto now = read_side(context, line.operands[2], delivery.wanted().files_read, result, files);
  context.progress.clear();
  if (!base || !now) return conclude(result, line.strict, {});

  if (base->info.plugin != now->info.plugin) {
    result.notes.push_back(
        fmt::format("the runs are of two formats, {} and {}", base->info.plugin, now->info.plugin));
  }
  const double least_change = std::min(line.gate.slowdown.value_or(1), default_least_change);
  std::vector<Table> tables = compare_runs(*base, *now, least_change);
  now->reports.insert(now->reports.begin(), tables.begin(), tables.end());
  now->warnings.insert(now->warnings.begin(), base->warnings.begin(), base->warnings.end());
  result.base = base->info;
  result.base->input = base->label;
  result.runs.push_back(std::move(*now));
  const Words objections = line.gate.objections(result);

  const Wanted& wanted = delivery.wanted();
  std::erase_if(result.runs.front().reports, [&](const Table& table) {
    return !contains(wanted.named, table.name) && !contains(wanted.implied, table.name) &&
           !(wanted.all && find_named(comparison_reports, table.name));
  });
  delivery.arrange(result);
  delivery.deliver(result, files);
  return conclude(result, line.strict, objections);
}

}  // namespace analyzer
