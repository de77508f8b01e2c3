#include "engine/engine.hpp"

#include <unistd.h>

#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/analyse_job.hpp"
#include "engine/report_checks.hpp"
#include "input/pipe_entry.hpp"
#include "model/headings.hpp"
#include "reports/clock_alignment.hpp"

namespace analyzer {
namespace {

// Gives each run a unique label: its input, with "#2" and so on for repeats. Saved runs that were
// all read from one path, as nightly runs are, are labelled by the files that hold them.
void label_runs(std::vector<RunResult>& runs) {
  std::map<std::string, std::set<std::string>> saved_files;
  for (const RunResult& run : runs) saved_files[run.info.input].insert(run.saved_in);
  std::map<std::string, int> counts;
  for (RunResult& run : runs) {
    const bool by_file = !run.saved_in.empty() && saved_files[run.info.input].size() > 1;
    const std::string input = by_file ? run.saved_in : display_path(run.info.input);
    run.label = input;
    // This must be a loop, because another input may really be named "x#2".
    while (counts.contains(run.label)) run.label = fmt::format("{}#{}", input, ++counts[input]);
    counts[run.label] = 1;
  }
}

// If two runs wrote to the same file of an output folder, a reader would take them for one run.
void drop_clashing_files(Result& result) {
  std::map<std::string, const RunResult*> writers;
  for (RunResult& run : result.runs) {
    const auto taken = std::ranges::find_if(
        run.classic_files, [&](const ClassicFile& file) { return writers.contains(file.path); });
    if (taken != run.classic_files.end()) {
      result.errors.push_back(
          {run.info.input, fmt::format("{}: its files are not written, as {} is that of {}",
                                       run.label, taken->path, writers[taken->path]->label)});
      run.classic_files.clear();
    }
    for (const ClassicFile& file : run.classic_files) {
      if (file.in_output_folder) writers[file.path] = &run;
    }
  }
}

// Lets the job complete its tasks from the units of the plugin that its own plugin names.
void offer_batch_records(AnalyseJob& job, const std::vector<PluginInfo>& plugins,
                         const std::map<std::string, std::vector<Unit>>& units_by_plugin) {
  const PluginInfo* own = find_named(plugins, job.unit.plugin);
  const PluginInfo* other = own ? find_named(plugins, own->completed_by) : nullptr;
  // A plugin that completes others is not completed itself, which rules out a cycle.
  if (!other || !other->completed_by.empty() || !units_by_plugin.contains(other->name)) return;
  job.plugins.push_back(other->ref());
  job.batch_records = units_by_plugin.at(other->name);
}

// Runs the jobs that may take in other units first. A unit that was taken in gets no answer.
std::vector<std::optional<Answer<Result>>> run_jobs(WorkerPool& pool,
                                                    const std::vector<AnalyseJob>& jobs) {
  std::vector<std::optional<Answer<Result>>> answers(jobs.size());
  std::set<std::string> joined;
  for (const bool takes_others : {true, false}) {
    std::vector<AnalyseJob> batch;
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const bool is_its_turn =
          takes_others ? !jobs[i].batch_records.empty() : jobs[i].batch_records.empty();
      if (!is_its_turn || joined.contains(jobs[i].unit.path)) continue;
      batch.push_back(jobs[i]);
      indices.push_back(i);
    }
    for (std::size_t i = 0; Answer<Result> & answer : pool.run_all(batch)) {
      if (const auto* result = std::get_if<Result>(&answer))
        joined.insert(result->joined_units.begin(), result->joined_units.end());
      answers[indices[i++]] = std::move(answer);
    }
  }
  return answers;
}

void align_clocks(RunResult& run) {
  const Table* events = run.report("events");
  if (events && run.info.clock == Clock::per_resource) run.clock_leads_ns = clock_leads_ns(*events);
}

// Errors quote raw paths, and those that arose in this process have not been masked yet.
void mask_errors(Result& result) {
  for (InputError& error : result.errors) {
    error = {decode_utf8(masked(error.input)), decode_utf8(masked(error.message)), error.fault};
  }
}

}  // namespace

Engine::Engine(Strings plugin_folders, PoolOptions options)
    : on_progress_(options.on_progress),
      pool_(std::move(options),
            [this](Activity& activity, bool is_forked) {
              return std::make_unique<WorkerContext>(inputs_in_memory_, activity, is_forked);
            }),
      catalog_(std::move(plugin_folders), pool_) {}

Result Engine::run(const Request& request) {
  if (request.baseline) return compare(request);
  if (request.sql) return query(request);
  if (request.tuning != Request::Tuning::none) return tune(request);
  Result result = read_runs(request);
  result.gate_failures = request.gate.failures(result);
  sort_and_limit(result, request);
  note_ignored_options(request, result);
  return result;
}

EntryPtr Engine::read_pipe(const std::string& path) const {
  return pipe_entry(path, [&](std::uint64_t bytes) {
    if (on_progress_) on_progress_({.bytes_read = bytes});
  });
}

void Engine::add_input(EntryPtr entry) {
  inputs_in_memory_.push_back(std::move(entry));
  pool_.restart();
}

Strings Engine::inputs_of(const Request& request) {
  for (const std::string& input : request.inputs) {
    if (!is_pipe(input)) continue;
    if (std::ranges::count(request.inputs, input) > 1) {
      throw UsageError(display_path(input) + " is named twice, but can be read only once");
    }
    add_input(read_pipe(input));
  }
  if (!request.inputs.empty() ||
      option_given(request.plugin, request.plugin_options, &OptionInfo::names_input)) {
    return request.inputs;
  }
  if (::isatty(STDIN_FILENO) == 0) {
    if (EntryPtr pipe = read_pipe("-"); pipe->stored_bytes() > 0) {
      add_input(std::move(pipe));
      return {"-"};
    }
  }
  if (!request.plugin) throw NoInput("no INPUT");
  return {input_in_current_folder(pool_, request)};
}

Discovery Engine::find(const Request& request) {
  return find_units(pool_, catalog_, request, inputs_of(request));
}

void Engine::prepare_for_drawing(const Request& request, std::vector<RunResult>& runs) {
  for (RunResult& run : runs) {
    align_clocks(run);
    // `analyzer tune` writes the file later, from all its runs together.
    if (request.tuning == Request::Tuning::none) add_settings_file(request, run);
  }
}

Result Engine::read_runs(const Request& request) {
  if (request.plugin) check_reports(request.reports, {*request.plugin}, catalog_);
  Discovery found = request.units ? Discovery{*request.units} : find(request);
  const std::vector<Unit>& units = found.units;
  const std::vector<PluginInfo> plugins = plugins_for(request, catalog_);
  // Only a saved result itself knows which reports it has.
  if (!request.plugin && !units.empty() && std::ranges::none_of(units, &Unit::is_saved)) {
    check_reports(request.reports, plugins_reading(units, plugins), catalog_);
  }

  const auto job_at = [&, threads = pool_.threads_for_each(units.size())](std::size_t i) {
    AnalyseJob job{units[i], {}, request.plugin_options, request.reports, threads};
    for (const PluginInfo& plugin : plugins) {
      if (units[i].is_saved() || plugin.name == units[i].plugin)
        job.plugins.push_back(plugin.ref());
    }
    return job;
  };
  Result result = std::move(found.messages);
  if (request.fleet) {
    pool_.run_each<SummariseJob>(
        units.size(),
        [&](std::size_t i) {
          return SummariseJob{job_at(i), request.fleet->summarise};
        },
        [&](std::size_t i, Answer<UnitSummary> answer) {
          request.fleet->take(i, std::move(answer));
          return true;
        });
    return result;
  }

  std::map<std::string, std::vector<Unit>> units_by_plugin;
  for (const Unit& unit : units) units_by_plugin[unit.plugin].push_back(unit);
  std::vector<AnalyseJob> jobs;
  for (std::size_t i = 0; i < units.size(); ++i)
    offer_batch_records(jobs.emplace_back(job_at(i)), plugins, units_by_plugin);
  for (std::size_t i = 0; std::optional<Answer<Result>> & answer : run_jobs(pool_, jobs)) {
    const Unit& unit = units[i++];
    for (const Address& entry : unit.entries) result.inputs.push_back(entry.path);
    if (!answer) continue;
    if (auto* failure = std::get_if<Failure>(&*answer)) {
      if (!failure->is_usage && found.forced.contains(unit.path)) {
        failure->message +=
            hint_at_other_plugins(pool_, catalog_, request, found.forced[unit.path]);
      }
      result.errors.push_back(error_from(unit.path, *failure));
    } else {
      result.append(std::get<Result>(std::move(*answer)));
    }
  }
  label_runs(result.runs);
  drop_clashing_files(result);
  mask_errors(result);
  if (request.reports.is_drawn()) prepare_for_drawing(request, result.runs);
  if (request.reports.needs_all_events) note_missing_events(result);
  return result;
}

void sort_and_limit(Result& result, const Request& request) {
  const ReportSelection& selection = request.reports;
  std::vector<SortKey> unknown_keys = request.order;
  Strings headings, names;  // for the message about an unknown key
  const auto apply = [&](Table& table) {
    // A report that only the format added, such as `groups` in JSON, stays whole.
    if (!selection.named.empty() && !selection.all && !contains(selection.named, table.name))
      return;
    std::erase_if(unknown_keys, [&](const SortKey& key) { return can_sort_by(table, key); });
    if (!unknown_keys.empty()) {
      append_missing(headings, headings_of(table));
      append_missing(names, names_of(table.columns));
    }
    table = sorted(table, request.order, request.row_limit);
  };
  std::ranges::for_each(result.tables, apply);
  for (RunResult& run : result.runs) std::ranges::for_each(run.reports, apply);
  if (unknown_keys.empty() || names.empty()) return;
  // Suggest a column's name if the user nearly typed one. Otherwise suggest the headings.
  const std::string& typed = unknown_keys.front().column;
  const bool is_near_name = !nearest_word(typed, names).empty();
  throw UsageError("--order-by: " +
                   unknown_word_message("column", typed, is_near_name ? names : headings));
}

}  // namespace analyzer
