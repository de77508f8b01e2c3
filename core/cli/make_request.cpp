#include "cli/make_request.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "model/report_schemas.hpp"

namespace analyzer {
namespace {

const Format& format_of_extension(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (extension.empty()) return *find_named(formats(), "text");
  if (const Format* format = format_with_extension_of(path)) return *format;
  throw UsageError(fmt::format("-o {}: no format has the extension {}; add --format with one of {}",
                               path, extension, join(names_of(formats()))));
}

const Format& choose_format(const Context& context, const std::optional<std::string>& path,
                            bool is_folder) {
  const CommandLine& line = context.line;
  const OptionInfo* classic =
      option_given(context.plugin, line.plugin_options, &OptionInfo::implies_classic);
  if (classic && line.format.value_or("classic") != "classic") {
    throw UsageError(
        fmt::format("--{} selects the classic layout, so it cannot go with --format={}",
                    classic->name, line.format.value_or("")));
  }
  if (classic) return *find_named(formats(), "classic");
  if (line.format) return *find_named(formats(), *line.format);
  return is_folder ? *find_named(formats(), "csv") : format_of_extension(path.value_or(""));
}

void check_destination(const CommandLine& line, const Destination& destination) {
  const auto& [kind, format, path, is_folder, is_summary] = destination;
  const bool is_classic = format.name == "classic";
  std::string what = is_classic ? "the classic layout" : fmt::format("the format {}", format.name);
  if (format.name == "python") what = "a run in Python; sort or slice its reports there";
  const bool is_single_file = is_classic || format.has(Format::single_file);
  const bool has_runs = kind != ResultKind::list && kind != ResultKind::fleet;
  if ((!has_runs || kind == ResultKind::tuning) && format.has(Format::runs_only)) {
    const char* result = has_runs ? "tuning" : kind == ResultKind::list ? "list" : "fleet";
    throw UsageError(fmt::format("a {} has no {} format", result, format.name));
  }
  if (is_folder && (is_single_file || kind == ResultKind::list)) {
    throw UsageError(fmt::format("{} is one stream: give -o a file, not a folder",
                                 is_single_file ? what : "a list"));
  }
  if (format.name == "sqlite" && !path && Output().is_terminal()) {
    throw UsageError("a database is not for a terminal: add -o NAME.db");
  }
  if (!has_runs) return;
  if (is_classic && (line.price || !line.slice.is_whole())) {
    throw UsageError("--where, --group-by and --price do not apply to the classic layout");
  }
  if (is_single_file && (line.limit || !line.order.empty())) {
    throw UsageError("--order-by and --limit do not apply to " + what);
  }
  if (format.name == "trace" && (kind == ResultKind::comparison || !line.reports.empty())) {
    throw UsageError("a trace holds the events of runs, and no reports or comparison");
  }
}

// Returns the reports to give when --report is absent. The list may hold "all".
Strings default_reports(ResultKind kind, const Format& format) {
  Strings reports = split(format.default_reports, ',');
  const bool shows_one_table = reports == Strings{"groups"};
  if (kind == ResultKind::tuning && format.name != "json" && !format.has(Format::single_file))
    return {"tuning"};
  if (kind == ResultKind::comparison) {
    if (shows_one_table) return {"changes"};
    append_all(reports, names_of(comparison_reports()));
  } else if (kind == ResultKind::fleet) {
    if (shows_one_table) return {"runs"};
    reports = names_of(fleet_reports());
    // The list of all runs is too long for a document that people read.
    if (format.name == "markdown") std::erase(reports, "runs");
  }
  return reports;
}

}  // namespace

const Format* format_with_extension_of(const std::string& path) {
  // The search goes backwards, so that .trace.json is not taken for .json.
  for (auto format = formats().rbegin(); format != formats().rend(); ++format) {
    for (const std::string& each : split(format->extensions, ',')) {
      if (path.ends_with(each)) return &*format;
    }
  }
  return nullptr;
}

bool is_folder_path(const std::string& path) {
  std::error_code ignored;
  return path.ends_with('/') || std::filesystem::is_directory(path, ignored);
}

Destination choose_destination(const Context& context, ResultKind kind) {
  const CommandLine& line = context.line;
  const auto path = line.output == "-" ? std::nullopt : line.output;
  const bool is_folder = path && is_folder_path(*path);
  const Format& format = choose_format(context, path, is_folder);
  const bool has_summary =
      (format.name == "text" && kind != ResultKind::list && kind != ResultKind::tuning) ||
      (format.name == "markdown" && kind == ResultKind::comparison);
  Destination destination{kind, format, path, is_folder,
                          has_summary && line.reports.empty() && !is_folder};
  check_destination(line, destination);
  return destination;
}

Request make_request(const Context& context, const Destination& destination, Strings inputs) {
  const CommandLine& line = context.line;
  const Format& format = destination.format;
  Request request{.inputs = std::move(inputs),
                  .plugin = context.plugin,
                  .plugin_options = line.plugin_options,
                  .gate = line.gate,
                  .order = line.order,
                  // A summary needs all rows, since it adds up those that it leaves out.
                  .row_limit = destination.is_summary ? std::nullopt : line.limit};
  ReportSelection& reports = request.reports;
  reports.options = {.slots = line.slots,
                     .findings = line.gate.severity.has_value(),
                     .for_summary = destination.is_summary && destination.kind == ResultKind::runs,
                     .slice = line.slice,
                     .price = line.price,
                     .is_watched = line.so_far && !line.watch};
  reports.lists_files = destination.path ||
                        option_given(context.plugin, line.plugin_options, &OptionInfo::output_path);
  if (destination.kind == ResultKind::list) return request;

  reports.options.slowest_rows = line.limit.value_or(default_slowest_rows);
  reports.options.findings |= format.name == "json";
  reports.classic = format.name == "classic";
  reports.whole_runs = format.has(Format::single_file);
  reports.most_plugin_rows = format.most_plugin_rows;
  reports.needs_all_events = format.name == "trace";
  reports.keeps_model = format.name == "sqlite";
  reports.named = line.reports;
  reports.all =
      std::erase(reports.named, "all") > 0 || (destination.is_folder && line.reports.empty());
  if (!destination.is_folder) {
    reports.implied = line.reports.empty() ? default_reports(destination.kind, format)
                                           : split(format.always_included, ',');
  }
  if (std::erase(reports.implied, "all") > 0) {
    reports.all = true;
    reports.notes_on_gaps = false;
  }
  return request;
}

}  // namespace analyzer
