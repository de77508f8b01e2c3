#include "engine/run_results.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "input/limits.hpp"
#include "reports/common_reports.hpp"
#include "reports/impossible_times.hpp"
#include "reports/slice/slice.hpp"
#include "store/schema.hpp"

namespace analyzer {
namespace {

bool is_common(const PluginInfo& plugin, std::string_view name) {
  return find_named(common_reports(), name) && !find_named(plugin.reports, name);
}

Strings all_reports(const PluginInfo& plugin) {
  Strings names = names_of(common_reports());
  std::erase_if(names, [&](const std::string& name) { return !is_common(plugin, name); });
  for (const ReportInfo& report : plugin.reports) names.push_back(report.name);
  return names;
}

void take_tables(const analyzer_plugin& plugin, analyzer_run& run, const Strings& wanted,
                 RunResult& result) {
  ReportOptions options = run.call.wanted->options;
  options.findings = options.findings && !run.unavailable.contains("findings");
  Strings common = wanted;
  std::erase_if(common, [&](const std::string& name) { return !is_common(run.call.plugin, name); });
  CommonTables built =
      build_common_reports(run.model, common, options, run.call.threads,
                           [&](Finding& each) { ask_for_advice(plugin, run, each); });
  result.findings = std::move(built.findings);
  for (const std::string& warning : built.warnings) {
    result.warnings.push_back(shown_path(result.info.input) + ": " + warning);
  }
  for (analyzer_table_id id = 1; id <= run.tables.size(); ++id) {
    const ReportInfo& report = *find_named(run.call.plugin.reports, run.tables[id - 1].name);
    built.tables.push_back(std::move(run.sink.rows_of(id)).finish(report.name, report.title));
    built.tables.back().of_plugin = true;
  }
  for (const std::string& name : wanted) {
    if (Table* table = find_named(built.tables, name)) result.reports.push_back(std::move(*table));
  }
}

void explain_unavailable(const analyzer_run& run, Result& result) {
  const analyzer_call& call = run.call;
  const ReportSelection& wanted = *call.wanted;
  const std::string& input = run.input->path();
  // A query has a note of its own on events that are missing.
  const auto is_queried = [&](const std::string& name) {
    return !wanted.tables.empty() && name != "events";
  };
  for (const std::string& name : wanted_reports(call)) {
    const auto marked = run.unavailable.find(name);
    if (marked == run.unavailable.end()) continue;
    std::string message =
        fmt::format("{}: no report '{}': {}", shown_path(input), name, marked->second);
    if (contains(wanted.named, name)) {
      result.errors.push_back({input, std::move(message)});
    } else if (wanted.all ? wanted.notes_on_gaps : is_queried(name)) {
      result.notes.push_back(std::move(message));
    }
  }
}

// A report that no run of the unit gave must not pass for an empty one.
void mark_missing_reports(analyzer_call& call) {
  const Strings known = all_reports(call.plugin);
  for (const std::string& name : wanted_reports(call)) {
    const bool given = call.wanted->classic || is_common(call.plugin, name) ||
                       std::ranges::any_of(call.runs, [&](const analyzer_run& run) {
                         return find_named(run.tables, name) != nullptr;
                       });
    if (given && contains(known, name)) continue;
    for (analyzer_run& run : call.runs) {
      run.unavailable.try_emplace(name, not_given(call.plugin));
    }
  }
}

void mark_obstacles(analyzer_run& run) {
  for (const CommonReport& report : common_reports()) {
    std::string obstacle = report.obstacle ? report.obstacle(run.model) : "";
    if (!obstacle.empty())
      run.unavailable.try_emplace(std::string(report.name), std::move(obstacle));
  }
}

void slice_run(analyzer_run& run, Result& result) {
  const Slice& slice = run.call.wanted->options.slice;
  if (slice.is_whole()) return;
  const std::string path = shown_path(run.input->path());
  try {
    for (const std::string& note : take_slice(run.model, slice))
      result.notes.push_back(fmt::format("{}: {}", path, note));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
  }
}

void warn_of_encoding(analyzer_run& run) {
  constexpr std::size_t widest_example = 60;
  if (!run.garbled_name) return;
  run.sink.warnings.add(
      "some text is not UTF-8",
      fmt::format("{}: some text is not UTF-8, as in '{}'; if it is Latin-1, convert it "
                  "with `iconv -f LATIN1 -t UTF-8`",
                  shown_path(run.input->path()), elide(*run.garbled_name, widest_example)),
      false);
}

void check_times(analyzer_run& run) {
  constexpr const char* cause = "impossible times are left out";
  for (const auto& [description, loses_task_time] : remove_impossible_times(run.model)) {
    run.sink.warnings.add(
        cause, fmt::format("{}: {}: {}", shown_path(run.input->path()), cause, description),
        loses_task_time);
  }
}

// A sound input was not read to its end, which the user can change. So that is an error, though
// what came before is reported.
void raise_passed_limits(RunResult& run, Result& result) {
  for (const std::string& warning : run.warnings) {
    if (names_a_limit(warning)) result.errors.push_back({run.info.input, warning});
  }
  std::erase_if(run.warnings, names_a_limit);
}

RunResult finish_run(const analyzer_plugin& plugin, analyzer_run& run) {
  const analyzer_call& call = run.call;
  RunInfo& info = run.model.info;
  info.plugin = call.plugin.name;
  info.input = run.input->path();
  if (info.name.empty()) info.name = run.input->name();
  info.complete = !run.sink.warnings.incomplete();

  const auto available = [&](Strings names) {
    std::erase_if(names, [&](const std::string& name) { return run.unavailable.contains(name); });
    return names;
  };
  RunResult result{.info = info,
                   .available_reports = available(all_reports(call.plugin)),
                   .classic = std::move(run.classic).finish(),
                   .warnings = run.sink.warnings.lines()};
  std::erase_if(result.available_reports, [&](const std::string& name) {
    const CommonReport* report =
        is_common(call.plugin, name) ? find_named(common_reports(), name) : nullptr;
    return report && report->applies && !report->applies(run.model);
  });
  for (auto& [path, file] : run.classic_files) {
    result.classic_files.push_back({path, file.in_output_folder, std::move(file.bytes).finish()});
  }
  take_tables(plugin, run, call.wanted->classic ? Strings() : available(wanted_reports(call)),
              result);
  return result;
}

}  // namespace

Strings wanted_reports(const analyzer_call& call) {
  if (!call.wanted) return {};
  const ReportSelection& wanted = *call.wanted;
  Strings names = wanted.named;
  for (const std::string& name : wanted.all ? all_reports(call.plugin) : wanted.implied) {
    const ReportInfo* own = find_named(call.plugin.reports, name);
    // A format that implies a report means the host's.
    if (own && !wanted.all) continue;
    if (!contains(names, name) && (!wanted.classic || (own && own->has_classic))) {
      names.push_back(name);
    }
  }
  if (wanted.tables.empty()) return names;
  for (const std::string& name : all_reports(call.plugin)) {
    const std::string owner = is_common(call.plugin, name) ? "" : call.plugin.name;
    if (contains(wanted.tables, sql_table_name(owner, name)) && !contains(names, name)) {
      names.push_back(name);
    }
  }
  return names;
}

bool needs_model(const analyzer_call& call) {
  return needs_details(call) || contains(wanted_reports(call), "groups");
}

bool needs_details(const analyzer_call& call) {
  if (call.wanted && call.wanted->options.findings) return true;
  return std::ranges::any_of(wanted_reports(call), [&](const std::string& name) {
    return is_common(call.plugin, name) &&
           (name != "groups" || !call.wanted->options.slice.is_whole());
  });
}

Result result_of(const analyzer_plugin& plugin, analyzer_call& call, const EntryPtr& first) {
  if (call.runs.empty() && call.rejected.empty()) {
    throw std::runtime_error(
        fmt::format("{}: the plugin {} found no run", shown_path(first->path()), call.plugin.name));
  }
  for (const auto& [message, run] : call.damage) {
    if (run < call.runs.size()) {
      call.runs[run].sink.warnings.add("a file is damaged, or changed", message, true);
    }
  }
  mark_missing_reports(call);

  Result result{.errors = std::move(call.rejected), .files_read = std::move(call.files_read)};
  for (analyzer_run& run : call.runs) {
    if (!run.input) run.input = first;
    warn_of_encoding(run);
    static_cast<Records&>(run.model) = std::move(run.sink.records);
    check_times(run);
    slice_run(run, result);
    mark_obstacles(run);
    explain_unavailable(run, result);
    raise_passed_limits(result.runs.emplace_back(finish_run(plugin, run)), result);
  }
  return result;
}

}  // namespace analyzer
