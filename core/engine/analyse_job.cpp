#include "engine/analyse_job.hpp"

#include <fmt/format.h>

#include "base/human_units.hpp"
#include "engine/join_runs.hpp"
#include "engine/run_reports.hpp"
#include "input/limits.hpp"
#include "model/masking.hpp"
#include "model/terms.hpp"
#include "reports/impossible_times.hpp"
#include "store/saved_model.hpp"
#include "store/saved_result.hpp"

namespace analyzer {
namespace {

constexpr const char* impossible_times = "impossible times are left out";

std::vector<OfferedReport> reports_of(const PluginInfo& plugin) {
  std::vector<OfferedReport> own;
  for (const ReportInfo& report : plugin.reports)
    own.push_back({report.name, true, report.has_classic});
  return with_common_reports(own);
}

// A report that no run of the unit gave must not be mistaken for an empty one.
void mark_missing_reports(analyzer_call& call, const std::vector<OfferedReport>& offered) {
  for (const std::string& name : call.needs->reports) {
    const OfferedReport* report = find_named(offered, name);
    const auto gave_it = [&](const analyzer_run& run) {
      return find_named(run.tables, name) != nullptr;
    };
    if (report &&
        (call.needs->classic || !report->of_plugin || std::ranges::any_of(call.runs, gave_it)))
      continue;
    for (analyzer_run& run : call.runs) {
      run.model.unavailable_reports.try_emplace(name, not_given(call.plugin));
    }
  }
}

// Moves what the plugin recorded into the run's model, and removes what cannot be true.
void complete_model(analyzer_run& run) {
  const std::string path = display_path(run.input->path());
  Warnings& warnings = run.sink.warnings;
  if (const auto warning = run.decoder.warning(path)) warnings.add(must_be_utf8, *warning, false);
  static_cast<Records&>(run.model) = std::move(run.sink.records);
  for (const auto& [description, loses_task_time] : remove_impossible_times(run.model)) {
    warnings.add(impossible_times, fmt::format("{}: {}: {}", path, impossible_times, description),
                 loses_task_time);
  }
  RunInfo& info = run.model.info;
  info.plugin = run.call.plugin.name;
  info.input = decode_utf8(run.input->path());
  if (info.name.empty()) info.name = decode_utf8(run.input->name());
  info.complete = !warnings.incomplete() && !run.is_growing();
  // A format that records only finished tasks shows a gap wherever the others are running.
  if (run.is_growing() && run.model.state() == RunState::unknown)
    run.model.waived_rules.emplace_back("idle");
}

// `library` and `call` must outlive the analysis.
void consult_plugin(const Library& library, const analyzer_call& call, RunSource& source) {
  source.advise = [&, &run = source.model](Finding& finding, const Suggestions& settled) {
    ask_for_advice(library, call, run, finding, settled);
  };
  if (!library.info().has_tune) return;
  source.tune = [&, &run = source.model](const Suggestions& suggestions) {
    return ask_to_tune(library, call, {run.info, suggestions});
  };
}

struct BatchRecords {
  std::string unit_path;
  std::unique_ptr<analyzer_call> call;
};

// A unit that cannot be read is left out. It then gets its own job, which reports the error.
std::vector<BatchRecords> read_batch_records(const AnalyseJob& job, WorkerContext& context) {
  std::vector<BatchRecords> all;
  for (const Unit& unit : job.batch_records) {
    const Library& library = context.use_plugin(job.plugins, 1);
    std::unique_ptr<analyzer_call> call(new analyzer_call{
        library.info(), job.options, context.tree, context.activity,
        ParseNeeds{
            .events = true, .event_details = true, .is_watched = job.selection.options.is_watched},
        job.threads});
    try {
      const EntryPtr first = parse_entries(library, *call, unit.entries);
      for (analyzer_run& run : call->runs) {
        if (!run.input) run.input = first;
        complete_model(run);
      }
    } catch (const std::runtime_error&) {
      continue;
    }
    all.push_back({unit.path, std::move(call)});
  }
  return all;
}

void complete_from(const BatchRecords& records, analyzer_run& run, Result& result) {
  for (const analyzer_run& jobs : records.call->runs) {
    const auto matched = static_cast<std::int64_t>(complete_tasks(run.model, jobs.model));
    if (matched == 0) continue;
    run.sink.warnings.append(jobs.sink.warnings);
    result.joined_units.push_back(records.unit_path);
    result.notes.push_back(fmt::format(
        "{}: {} of its {} got requests and usage from {}, which is not shown as a run of its own",
        display_path(run.model.info.input), human_count(matched),
        count_with_noun(static_cast<std::int64_t>(run.model.events.size()),
                        terms_of(run.model.info).task),
        display_path(records.unit_path)));
  }
}

void add_parsed_run(const AnalyseJob& job, const Library& library, analyzer_run& run,
                    Result& result) {
  RunSource source{run.model, reports_of(library.info()), take_tables(run)};
  consult_plugin(library, run.call, source);
  RunResult& added =
      result.runs.emplace_back(analyse_run(std::move(source), job.selection, job.threads, result));
  added.classic = std::move(run.classic).finish();
  for (auto& [path, file] : run.classic_files) {
    added.classic_files.push_back({path, file.in_output_folder, std::move(file.bytes).finish()});
  }
  Strings warnings;
  for (const std::string& warning : run.sink.warnings.lines()) {
    // Exceeding a limit cuts a valid input short, and the user can raise the limit. That makes it
    // an error, although the part that was read is still reported.
    if (is_limit_message(warning)) {
      result.errors.push_back({added.info.input, warning});
    } else {
      warnings.push_back(decode_utf8(warning));
    }
  }
  added.warnings.insert(added.warnings.begin(), warnings.begin(), warnings.end());
}

Result parse_unit(const AnalyseJob& job, WorkerContext& context) {
  const std::vector<BatchRecords> batch_records = read_batch_records(job, context);
  const Library& library = context.use_plugin(job.plugins);
  ParseNeeds needs = needs_of(job.selection, library.info());
  if (!batch_records.empty()) needs.events = needs.event_details = true;
  context.last_parse.reset(new analyzer_call{library.info(), job.options, context.tree,
                                             context.activity, std::move(needs), job.threads});
  analyzer_call& call = *context.last_parse;
  const EntryPtr first = parse_entries(library, call, job.unit.entries);
  if (call.runs.empty() && call.rejected.empty()) {
    throw std::runtime_error(fmt::format("{}: the plugin {} found no run",
                                         display_path(first->path()), call.plugin.name));
  }
  mark_missing_reports(call, reports_of(call.plugin));
  Result result{.errors = std::move(call.rejected), .files_read = call.files_read};
  for (analyzer_run& run : call.runs) {
    if (!run.input) run.input = first;
    complete_model(run);
    for (const BatchRecords& records : batch_records) complete_from(records, run, result);
    add_parsed_run(job, library, run, result);
  }
  mask_result(result, call.secrets);
  return result;
}

// Computes a saved run's common reports anew, for --where and --group-by.
RunResult slice_saved_run(const AnalyseJob& job, WorkerContext& context, const RunResult& saved,
                          Result& messages) {
  Run model = restore_model(saved);
  // The file may have been edited, and the analysis relies on possible times.
  const std::vector<RemovedTimes> removed = remove_impossible_times(model);
  RunSource source{model};
  std::vector<OfferedReport> own;
  for (const Table& table : saved.reports) {
    if (!table.of_plugin) continue;
    if (contains(job.selection.named, table.name)) {
      throw std::runtime_error(
          fmt::format("--where and --group-by do not apply to {}'s own report '{}'",
                      saved.info.plugin, table.name));
    }
    own.push_back({table.name, true});
    source.plugin_tables.push_back(table);
  }
  source.offered = with_common_reports(own);
  for (const std::string& name : job.selection.named) {
    if (!find_named(source.offered, name)) model.unavailable_reports[name] = "it was not saved";
  }
  // If the plugin is not installed, the findings keep the host's general advice.
  std::unique_ptr<analyzer_call> call;
  if (const PluginRef* plugin = find_named(job.plugins, saved.info.plugin)) {
    const Library& library = context.use_plugin(job.plugins, plugin - job.plugins.data());
    call.reset(new analyzer_call{library.info(), job.options, context.tree, context.activity});
    consult_plugin(library, *call, source);
  }
  RunResult run = analyse_run(std::move(source), job.selection, job.threads, messages);
  run.warnings.insert(run.warnings.begin(), saved.warnings.begin(), saved.warnings.end());
  for (const RemovedTimes& each : removed) {
    run.warnings.push_back(
        fmt::format("{}: {}: {}", saved.info.input, impossible_times, each.description));
  }
  return run;
}

}  // namespace

ParseNeeds needs_of(const ReportSelection& selection, const PluginInfo& plugin) {
  const std::vector<OfferedReport> offered = reports_of(plugin);
  const bool is_watched = selection.options.is_watched;
  ParseNeeds needs{.reports = selection.select(plugin.name, offered),
                   .classic = selection.classic,
                   .event_details = selection.options.findings || is_watched,
                   .lists_files = selection.lists_files || is_watched,
                   .is_watched = is_watched,
                   .most_plugin_rows = selection.most_plugin_rows};
  for (const std::string& name : needs.reports) {
    const OfferedReport* report = find_named(offered, name);
    if (!report || report->of_plugin) continue;
    needs.events = true;
    // `groups` alone needs only each event's kind, group, times and status.
    needs.event_details |= name != "groups" || !selection.options.slice.is_whole();
  }
  needs.events |= needs.event_details;
  return needs;
}

Result AnalyseJob::run(WorkerContext& context) const {
  if (!unit.is_saved()) return parse_unit(*this, context);
  Result result = load_saved_result(*context.tree.at(unit.entries.front()), selection,
                                    [&](const RunResult& saved, Result& messages) {
                                      return slice_saved_run(*this, context, saved, messages);
                                    });
  mask_result(result);
  return result;
}

UnitSummary SummariseJob::run(WorkerContext& context) const {
  const unsigned failures_before = system_failures;
  Result result;
  try {
    context.last_parse.reset();
    result = analysis.run(context);
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    // An unreadable unit is summarised too, so that the cache remembers it.
    result.errors.push_back({analysis.unit.path, error.what()});
    if (context.last_parse) result.files_read = context.last_parse->files_read;
  }
  std::erase_if(result.files_read, [&](const std::string& file) {
    return std::ranges::any_of(analysis.unit.entries, [&](const Address& entry) {
      return file.starts_with(entry.path) &&
             (file.size() == entry.path.size() || file[entry.path.size()] == '/');
    });
  });
  return {summarise(analysis.unit, result), result.files_read, system_failures == failures_before};
}

}  // namespace analyzer
