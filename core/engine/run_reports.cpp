#include "engine/run_reports.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "reports/common_reports.hpp"
#include "reports/price.hpp"
#include "reports/progress.hpp"
#include "reports/slice/slice.hpp"
#include "store/saved_model.hpp"

namespace analyzer {
namespace {

void apply_slice(Run& run, const Slice& slice, Result& messages) {
  const std::string path = display_path(run.info.input);
  try {
    for (const std::string& note : take_slice(run, slice))
      messages.notes.push_back(path + ": " + note);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

void explain_unavailable(const Run& run, const std::string& report,
                         const ReportSelection& selection, Result& messages) {
  std::string message = fmt::format("{}: no report '{}': {}", display_path(run.info.input), report,
                                    run.unavailable_reports.at(report));
  // A query gets a note of its own about missing events.
  const bool is_queried = !selection.sql_tables.empty() && report != "events";
  if (contains(selection.named, report)) {
    messages.errors.push_back({run.info.input, std::move(message)});
  } else if (selection.all ? selection.notes_on_gaps : is_queried) {
    messages.notes.push_back(std::move(message));
  }
}

// Returns the reports that are worth suggesting to the user.
Strings available_reports(const RunSource& source) {
  Strings names;
  for (const OfferedReport& report : source.offered) {
    const ReportBuilder* common =
        report.of_plugin ? nullptr : find_named(report_builders(), report.name);
    const bool is_empty = common && common->has_rows && !common->has_rows(source.model);
    if (!is_empty && !source.model.unavailable_reports.contains(report.name))
      names.push_back(report.name);
  }
  return names;
}

}  // namespace

std::vector<OfferedReport> with_common_reports(const std::vector<OfferedReport>& plugin_reports) {
  std::vector<OfferedReport> all;
  for (const ReportSchema& common : common_reports()) {
    if (!find_named(plugin_reports, common.name)) all.push_back({std::string(common.name)});
  }
  append_all(all, plugin_reports);
  return all;
}

RunResult analyse_run(RunSource source, const ReportSelection& selection, unsigned threads,
                      Result& messages) {
  Run& model = source.model;
  ReportOptions options = selection.options;
  std::optional<Table> saved_model;
  if (!options.slice.is_whole()) {
    apply_slice(model, options.slice, messages);
  } else if (selection.keeps_model) {
    saved_model = model_table(model);
  }
  for (const ReportBuilder& report : report_builders()) {
    const std::string reason = report.why_unavailable ? report.why_unavailable(model) : "";
    if (!reason.empty()) model.unavailable_reports.try_emplace(std::string(report.name), reason);
  }

  Strings wanted, common;
  for (const std::string& name : selection.select(model.info.plugin, source.offered)) {
    if (model.unavailable_reports.contains(name)) {
      explain_unavailable(model, name, selection, messages);
    } else if (!selection.classic) {
      wanted.push_back(name);
      if (!find_named(source.offered, name)->of_plugin) common.push_back(name);
    }
  }
  options.findings = options.findings && !model.unavailable_reports.contains("findings");
  RunResult result =
      build_common_reports(model, common, options, threads, source.advise, source.tune);
  std::vector<Table> tables = std::exchange(result.reports, {});
  append_all(tables, source.plugin_tables);
  for (const std::string& name : wanted) {
    if (Table* table = find_named(tables, name)) result.reports.push_back(std::move(*table));
  }
  if (options.is_watched) result.live = measure_progress(model);
  result.info = model.info;
  result.available_reports = available_reports(source);
  result.model = std::move(saved_model);
  return result;
}

RunResult build_common_reports(const Run& run, const Strings& names, const ReportOptions& options,
                               unsigned threads, const Adviser& advise, const Tuner& tune) {
  std::vector<ReportBuilder> builders;
  std::ranges::copy_if(report_builders(), std::back_inserter(builders),
                       [&](const ReportBuilder& each) { return contains(names, each.name); });
  const bool tunes = contains(names, "tuning");
  const bool diagnoses = options.findings || tunes || contains(names, "findings");
  if (builders.empty() && !diagnoses) return {};
  threads = threads_for_events(run.events.size(), threads);

  RunAnalysis analysis(run, options, threads);
  RunResult result;
  result.reports.resize(builders.size());
  Candidates candidates;
  // The diagnosis takes longest, so it starts first.
  parallel_for(builders.size() + 1, threads, [&](std::size_t i) {
    if (i > 0) {
      result.reports[i - 1] = builders[i - 1].build(analysis);
    } else if (diagnoses) {
      candidates = run_rules(analysis);
    }
  });
  if (diagnoses) result.findings = settle_findings(analysis, std::move(candidates), advise);
  const Suggestions suggestions = tune_run(analysis, result.findings, advise, tune, tunes);
  if (tunes) result.reports.push_back(tuning_report(suggestions));
  price_findings(analysis, result.findings);
  if (contains(names, "findings")) {
    result.reports.push_back(findings_report(
        result.findings, terms_of(run.info), options.price, [&](const std::string& group) {
          const Name name = run.names.find(group);
          return name == no_name ? Value(group) : run.group_label(name);
        }));
  }
  if (analysis.overflowed()) {
    result.warnings.push_back(display_path(run.info.input) +
                              ": a sum does not fit in 64 bits (292 years), and is shown as null");
  }
  return result;
}

}  // namespace analyzer
