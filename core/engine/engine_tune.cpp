// The engine's part in `analyzer tune`: it reads the runs of one job, merges their suggestions, and
// has the plugin write them in its system's syntax.
#include <fmt/format.h>

#include "compare/same_job.hpp"
#include "engine/engine.hpp"
#include "engine/worker_context.hpp"
#include "store/saved_result.hpp"
#include "tuning/job_tuning.hpp"
#include "tuning/plain_settings.hpp"
#include "tuning/right_sizing.hpp"
#include "tuning/run_tuning.hpp"

namespace analyzer {
namespace {

// Runs one of the plugin's two callbacks for tuning in a worker.
template <auto Ask>
struct TuningJob {
  using Reply = decltype(Ask(std::declval<Library>(), std::declval<analyzer_call>(), {}));
  using State = WorkerContext;

  PluginRef plugin;
  OptionValues options;
  TuningInput input;

  JobInfo info() const { return {JobInfo::parse, {plugin}}; }
  Reply run(WorkerContext& context) const {
    const Library& library = context.use_plugin({plugin});
    return Ask(library, {library.info(), options, context.tree, context.activity}, input);
  }
};

template <auto Ask>
auto ask_worker(WorkerPool& pool, const PluginInfo& plugin, const Request& request,
                TuningInput input) {
  auto answer = pool.run(TuningJob<Ask>{plugin.ref(), request.plugin_options, std::move(input)});
  if (const auto* failure = std::get_if<Failure>(&answer))
    throw std::runtime_error(failure->sentence());
  return std::get<1>(std::move(answer));
}

// Returns the runs with the latest first. A copy of a run would count its samples twice.
std::vector<const RunResult*> distinct_runs(const std::vector<RunResult>& all) {
  const auto start_of = [](const RunResult* run) { return run->overview().integer("start_ns"); };
  std::vector<const RunResult*> runs;
  std::set<std::pair<std::string, std::int64_t>> seen;
  for (auto run = all.rbegin(); run != all.rend(); ++run) {
    const auto id = run->info.attributes.find("run_id");
    if (id == run->info.attributes.end() || seen.emplace(id->second, start_of(&*run)).second)
      runs.push_back(&*run);
  }
  std::ranges::stable_sort(runs, std::greater(), start_of);
  return runs;
}

// Moves the runs that show nothing, such as one that ended before its first task, to the end.
// Returns how many come before them.
std::size_t put_empty_runs_last(std::vector<const RunResult*>& runs) {
  const auto first_empty =
      std::stable_partition(runs.begin(), runs.end(), [](const RunResult* run) {
        const Table* tuning = run->report("tuning");
        return run->overview().integer("tasks") > 0 || (tuning && tuning->row_count > 0);
      });
  return static_cast<std::size_t>(first_empty - runs.begin());
}

void check_one_job(const std::vector<const RunResult*>& runs) {
  for (const RunResult* run : runs) {
    if (!run->report("tuning")) {
      throw std::runtime_error(
          fmt::format("{}: it has no report 'tuning' to tune from; name the run's log instead",
                      run->saved_in.empty() ? run->label : run->saved_in));
    }
    const std::string reason = why_other_job(*runs.front(), *run);
    if (reason.empty()) continue;
    throw std::runtime_error(fmt::format(
        "{} and {} are runs of different jobs: {}. Name only the runs of one job; `analyzer fleet "
        "DIR --report=runs` shows the job of each",
        runs.front()->label, run->label, reason));
  }
}

// No text of an input may break a line of the file, where it would become a setting or a command.
TuningInput on_single_lines(TuningInput input) {
  const auto escape = [](std::string& text) { text = printable(text); };
  for (Suggestion& each : input.suggestions) {
    for (std::string* text : {&each.group, &each.setting, &each.current, &each.suggested,
                              &each.reason, &each.group_details})
      escape(*text);
  }
  std::ranges::for_each(input.summary, escape);
  std::ranges::for_each(input.other_causes, escape);
  for (TextMap* facts : {&input.run.settings, &input.run.attributes}) {
    for (auto& [name, value] : *facts) escape(value);
  }
  return input;
}

void replace_report(RunResult& run, Table report) {
  Table* old = find_named(run.reports, report.name);
  if (old && !old->of_plugin) *old = std::move(report);
}

}  // namespace

RunResult Engine::tune_job(const Request& request, Result& result) {
  std::vector<const RunResult*> runs = distinct_runs(result.runs);
  const std::size_t useful_runs = std::max<std::size_t>(put_empty_runs_last(runs), 1);
  check_one_job(runs);
  for (const RunResult* each : std::span(runs).subspan(useful_runs))
    result.notes.push_back(each->label + ": it is left out, as it has no tasks");
  runs.resize(useful_runs);
  RunResult tuned = *runs.front();
  const std::vector<PluginInfo> plugins = plugins_for(request, catalog_);
  const PluginInfo* plugin = find_named(plugins, tuned.info.plugin);
  const bool plugin_tunes = plugin && plugin->has_tune;

  PooledRuns pooled = pool_job(runs);
  TuningInput input{tuned.info, suggestions_in(*tuned.report("tuning")), runs.size()};
  if (runs.size() > 1) {
    const Tuner ask_plugin = [&](const Suggestions& all) {
      return ask_worker<ask_to_tune>(pool_, *plugin, request,
                                     {.run = tuned.info,
                                      .suggestions = all,
                                      .run_count = runs.size(),
                                      .outdated_run_count = pooled.outdated_runs,
                                      .outdated = pooled.outdated});
    };
    // Only the plugin can tell which cuts a run with other settings speaks against.
    for (Suggestion& each : pooled.of_plugin) {
      if (!plugin_tunes) each.dissenting_runs += static_cast<std::int64_t>(pooled.outdated_runs);
    }
    input.suggestions =
        settle_suggestions(pooled.requests, pooled.of_plugin, plugin_tunes ? ask_plugin : Tuner());
  }
  if (const std::string why = why_not_tunable(tuned.info, input.suggestions, plugin_tunes);
      !why.empty())
    throw std::runtime_error(why);
  replace_report(tuned, tuning_report(input.suggestions));
  replace_report(tuned, usage_table(pooled.usages));

  input.summary = summarise_tuning(runs, pooled, input.suggestions, request.reports.options.price);
  if (request.tuning == Request::Tuning::tables) {
    append_all(result.notes, std::span(input.summary).subspan(1));
    if (!request.reports.is_drawn()) return tuned;
  }
  input.other_causes = other_causes(tuned, input.suggestions);
  append_all(input.suggestions, unchanged_requests(pooled.usages, input.suggestions));
  for (Suggestion& each : input.suggestions) {
    if (const auto usage = pooled.usages.find(each.group); usage != pooled.usages.end())
      each.group_details = usage->second.details;
  }
  input = on_single_lines(std::move(input));
  tuned.settings_file =
      plugin && plugin->has_write_settings
          ? ask_worker<ask_to_write_settings>(pool_, *plugin, request, input)
          : plain_settings_file(input.suggestions, input.summary, input.other_causes);
  return tuned;
}

void Engine::add_settings_file(const Request& request, RunResult& run) {
  const Table* tuning = run.report("tuning");
  if (!tuning || tuning->row_count == 0) return;
  Result alone{.runs = {run}};
  try {
    run.settings_file = tune_job(request, alone).settings_file;
  } catch (const std::runtime_error& error) {
    run.warnings.push_back(fmt::format("{}: the suggested settings could not be written: {}",
                                       run.label, error.what()));
  }
}

Result Engine::tune(const Request& request) {
  Request reading = request;
  append_missing(reading.reports.implied, {"overview", "groups", "breakdown", "usage", "tuning"});
  Result result = read_runs(reading);
  // The price does apply here, to what the requests save.
  std::erase_if(result.notes,
                [](const std::string& each) { return each.ends_with(price_is_saved); });
  std::optional<RunResult> tuned;
  try {
    // A run that cannot be read may be the one that needs most, so nothing is tuned without it.
    if (result.errors.empty() && !result.runs.empty()) tuned = tune_job(request, result);
  } catch (const std::runtime_error& error) {
    result.errors.push_back({.message = error.what()});
  }
  for (RunResult& run : std::exchange(result.runs, {})) append_all(result.warnings, run.warnings);
  if (!tuned) return result;
  tuned->warnings = std::exchange(result.warnings, {});
  keep_selected(tuned->reports, tuned->info.plugin, request.reports);
  result.runs.push_back(std::move(*tuned));
  sort_and_limit(result, request);
  return result;
}

}  // namespace analyzer
