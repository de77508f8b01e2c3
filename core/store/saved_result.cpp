#include "store/saved_result.hpp"

#include <fmt/format.h>

#include "input/bounds.hpp"
#include "input/content.hpp"
#include "model/report_schemas.hpp"
#include "store/database.hpp"
#include "store/json_file.hpp"
#include "store/saved_model.hpp"
#include "store/schema.hpp"
#include "store/sqlite_file.hpp"

namespace analyzer {
namespace {

Blob whole_content(Source& source, const std::string& path) {
  Spool spool;
  std::string buffer(1 << 20, 0);
  while (const std::size_t count = source.read(buffer)) {
    check_spooled(path, spool.size() + count);
    spool.append({buffer.data(), count});
  }
  return std::move(spool).finish();
}

std::vector<Finding> findings_in(const Table& report) {
  std::vector<Finding> findings;
  for (const Row& row : report.rows()) {
    const auto text = [&](std::string_view column) {
      return std::optional<std::string>(optional_of<std::string_view>(row[column]));
    };
    findings.push_back({.kind = text("kind").value_or(""),
                        .severity = enumerator_named(row.text("severity"), Severity::critical),
                        .group = text("group"),
                        .resource = text("resource"),
                        .cost_ns = optional_of<std::int64_t>(row["cost_ns"]),
                        .share = number_of(row["share"]),
                        .message = text("message").value_or(""),
                        .evidence = parse_evidence(row.text("evidence")),
                        .advice = text("advice").value_or(""),
                        .price = number_of(row["price"])});
  }
  return findings;
}

// JSON has the findings as a list, and often not as a report.
Table findings_table(const RunResult& run) {
  std::map<std::string_view, Value> labels;
  if (const Table* groups = run.report("groups")) {
    for (const Row& row : groups->rows()) labels[row.text("group")] = row["label"];
  }
  // The report has the column `price` if any finding has a price.
  std::optional<double> price;
  for (const Finding& each : run.findings) price = each.price ? each.price : price;
  const auto label_of = [&](const std::string& group) {
    return labels.contains(group) ? labels[group] : Value(group);
  };
  return findings_report(run.findings, terms_of(run.info), price, label_of);
}

// A result that was saved before findings had titles gets them now.
void add_missing_titles(RunResult& run) {
  Table* saved = find_named(run.reports, "findings");
  if (!saved || saved->of_plugin || saved->find_column("title")) return;
  std::map<std::string_view, Value> labels;
  for (const Row& row : saved->rows()) labels[row.text("group")] = row["label"];
  const auto price = saved->find_column("price") ? std::optional(1.0) : std::nullopt;
  Table titled = findings_report(findings_in(*saved), terms_of(run.info), price,
                                 [&](const std::string& group) { return labels[group]; });
  titled.rows_left_out = saved->rows_left_out;
  *saved = std::move(titled);
}

// Restores what JSON does not store: the report `findings`, and the titles of the host's reports.
void complete_reports(RunResult& run) {
  if (!run.report("findings")) {
    run.reports.insert(run.reports.begin() + (run.report("overview") ? 1 : 0), findings_table(run));
  }
  for (Table& table : run.reports) {
    const ReportSchema* schema = table.of_plugin ? nullptr : find_report(table.name);
    if (schema) table.title = schema->title;
  }
}

bool needs_reanalysis(const ReportSelection& wanted, const RunInfo& run) {
  return !wanted.options.slice.is_whole() && run.slice.is_whole();
}

bool is_needed(const ReportSelection& wanted, const RunInfo& run, const Table& report) {
  return wanted.includes(run.plugin, {report.name, report.of_plugin}) ||
         (needs_reanalysis(wanted, run) && is_needed_for_model(report));
}

// The names of plugins and reports become names of files and tables, and are shown unescaped.
void check_names(const RunResult& run) {
  Strings names = names_of(run.reports);
  names.push_back(run.info.plugin);
  for (const std::string& name : names) {
    if (!is_plain_name(name))
      throw std::invalid_argument("'" + name + "' is no name of a plugin or report");
  }
}

// The renderers rely on the host's columns, and someone may have edited the file. Reports that need
// a clock are exempt, as the renderers only show whatever those contain.
void check_columns(const RunResult& run, const ReportSelection& wanted) {
  for (const ReportSchema& schema : common_reports()) {
    const Table* saved = run.report(schema.name);
    if (schema.has(ReportSchema::needs_clock) || !saved || !is_needed(wanted, run.info, *saved))
      continue;
    for (const ColumnSchema& column : schema.columns) {
      const Column* found = find_named(saved->columns, column.name);
      if (found ? found->type == column.type : !column.is_in_first_version) continue;
      throw std::invalid_argument(fmt::format("the report '{}' lacks the {} column '{}'",
                                              schema.name, name_of(column.type), column.name));
    }
  }
}

Result load_any(const Entry& file, const std::string& path, const ReportSelection& wanted) {
  PeekedSource source(open_content(file, Content::text));
  if (!is_saved_database(source.head())) {
    Result result = load_json(source, path);
    std::ranges::for_each(result.runs, complete_reports);
    return result;
  }
  const auto is_loaded = [&](const RunInfo& run, const Table& report) {
    return is_needed(wanted, run, report) || (!report.of_plugin && report.name == "findings");
  };
  Result result = load_database(whole_content(source, path).bytes(), path, is_loaded,
                                wanted.keeps_model || !wanted.options.slice.is_whole());
  for (RunResult& run : result.runs) {
    if (const Table* findings = run.report("findings")) run.findings = findings_in(*findings);
  }
  return result;
}

void choose_reports(RunResult& run, const ReportSelection& wanted, const std::string& path,
                    Result& result) {
  for (const Table& table : run.reports) {
    const ReportSchema* schema = table.of_plugin ? nullptr : find_report(table.name);
    const bool is_empty = schema && schema->has(ReportSchema::often_empty) && table.row_count == 0;
    if (!is_empty) run.available_reports.push_back(table.name);
  }
  for (const std::string& name : wanted.named) {
    if (find_named(run.reports, name)) continue;
    result.errors.push_back(
        {path, fmt::format("{}: no report '{}' was saved of {}; it has {}", path, name,
                           run.info.input, join(names_of(run.reports)))});
  }
  keep_selected(run.reports, run.info.plugin, wanted);
}

// Warns of tables that were not saved or were cut, which would otherwise just look small.
void warn_of_missing_rows(RunResult& run, const ReportSelection& wanted, const std::string& path,
                          Result& result) {
  for (const std::string& name : wanted.sql_tables) {
    const auto table = std::ranges::find(
        run.reports, name, [&](const Table& each) { return sql_table_name(run.info, each); });
    const ReportSchema* common = find_named(common_reports(), name == "runs" ? "overview" : name);
    if (table != run.reports.end()) {
      if (table->rows_left_out == 0) continue;
      run.warnings.push_back(fmt::format("{}: --limit cut {} short when it was saved", path, name));
    } else if (name != "events" &&
               (common || name.starts_with(sql_table_name(run.info.plugin, "")))) {
      // Many formats cannot give some reports.
      (common && !common->has(ReportSchema::needs_clock) ? run.warnings : result.notes)
          .push_back(fmt::format("{}: no table {} was saved of {}", path, name, run.info.input));
    }
  }
  const Table* slowest = run.report("slowest");
  if (slowest && contains(wanted.named, "slowest") && slowest->row_count == default_slowest_rows &&
      wanted.options.slowest_rows > default_slowest_rows) {
    result.notes.push_back(path + ": no more of `slowest` was saved; `events` has all tasks");
  }
}

// A saved result lacks the events' model, so its figures cannot be corrected. They get a warning.
void warn_of_impossible_times(RunResult& run, const std::string& path) {
  const auto has_impossible = [&](const std::string& report, std::string_view column) {
    const Table* table = run.report(report);
    return table && std::ranges::any_of(table->rows(), [&](const Row& row) {
             return !is_possible_duration(row.number(column));
           });
  };
  if (!has_impossible("overview", "wall_ns") && !has_impossible("groups", "max_ns")) return;
  run.info.complete = false;
  run.warnings.push_back(
      fmt::format("{}: it was saved with impossible times, so its figures and findings are wrong; "
                  "analyse {} again",
                  path, run.info.input));
}

void add_saved_run(RunResult run, const ReportSelection& wanted, const std::string& path,
                   const Reanalyser& reanalyse, Result& result) {
  if (needs_reanalysis(wanted, run.info)) {
    try {
      run = reanalyse(run, result);
    } catch (const std::runtime_error& error) {
      return result.errors.push_back({path, with_path(path, error.what())});
    }
  } else if (wanted.options.slice.is_whole() || wanted.options.slice == run.info.slice) {
    warn_of_missing_rows(run, wanted, path, result);
    choose_reports(run, wanted, path, result);
    // This comes last, because only the chosen reports have their rows.
    warn_of_impossible_times(run, path);
  } else {
    throw std::runtime_error(saved_with_other_slice(run.info.slice));
  }
  run.saved_in = path;
  result.runs.push_back(std::move(run));
}

}  // namespace

bool is_saved_result(const Entry& file) {
  if (file.is_folder()) return false;
  try {
    PeekedSource source(open_content(file, Content::text));
    const std::size_t first = source.head().find_first_not_of(" \t\r\n");
    const bool is_object = first != std::string_view::npos && source.head()[first] == '{';
    return is_saved_database(source.head()) || (is_object && is_saved_json(source));
  } catch (const std::runtime_error&) {
    // Leave the file to the plugins, which will say what is wrong with it.
    return false;
  }
}

Result load_saved_result(const Entry& file, const ReportSelection& selection,
                         const Reanalyser& reanalyse) {
  const std::string path = display_path(file.path());
  const auto damaged = [&](const std::exception& error) {
    return std::runtime_error(path + ": the saved result is damaged: " + error.what());
  };
  try {
    Result saved = load_any(file, path, selection);
    if (saved.runs.empty()) throw std::runtime_error(path + ": the saved result holds no run");
    if (selection.classic) throw std::runtime_error("a saved result has no classic layout");
    Result result{.warnings = saved.warnings};
    for (const InputError& error : saved.errors) {
      result.notes.push_back(
          fmt::format("{}: it was saved after an error: {}", path, error.message));
    }
    const ReportOptions& options = selection.options;
    if ((options.price || !options.slots.empty()) &&
        !needs_reanalysis(selection, saved.runs[0].info)) {
      result.notes.push_back(path + price_is_saved);
    }
    for (RunResult& run : saved.runs) {
      check_names(run);
      check_columns(run, selection);
      add_missing_titles(run);
      add_saved_run(std::move(run), selection, path, reanalyse, result);
    }
    return result;
  } catch (const std::invalid_argument& error) {
    throw damaged(error);
  } catch (const SqlError& error) {
    throw damaged(error);
  }
}

std::string saved_with_other_slice(const Slice& slice) {
  Strings options;
  for (const std::string& condition : slice.where) options.push_back("--where '" + condition + "'");
  if (slice.group_by) options.push_back("--group-by '" + *slice.group_by + "'");
  return fmt::format("it was saved with {}; give the same, or save it again",
                     options.empty() ? "no --where or --group-by" : join(options, " "));
}

}  // namespace analyzer
