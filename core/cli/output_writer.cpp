#include "cli/output_writer.hpp"

#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "cli/earlier_tables.hpp"
#include "cli/overwriting.hpp"
#include "cli/terminal.hpp"
#include "compare/compare.hpp"
#include "render/text/comparison.hpp"
#include "render/text/fleet_text.hpp"
#include "render/text/screen.hpp"
#include "reports/common_reports.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::optional<std::string>& path) {
  std::error_code ignored;
  return path && (path->ends_with('/') || fs::is_directory(*path, ignored));
}

const Format& format_of_extension(const std::string& path) {
  const std::string extension = fs::path(path).extension();
  if (extension.empty()) return *find_named(formats(), "text");
  // From the last, so that .trace.json is not taken for .json.
  for (auto format = formats().rbegin(); format != formats().rend(); ++format) {
    for (const std::string& each : split(format->extensions, ',')) {
      if (path.ends_with(each)) return *format;
    }
  }
  throw UsageError(fmt::format("-o {}: no format has the extension {}; add --format with one of {}",
                               path, extension, join(names_of(formats()))));
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
}

// Runs that name the same file follow each other in it.
void write_classic_files(const Result& result, const Strings& inputs, Outputs& outputs) {
  std::map<std::string, std::vector<const ClassicFile*>> by_path;
  for (const RunResult& run : result.runs) {
    for (const ClassicFile& file : run.classic_files) by_path[file.path].push_back(&file);
  }
  for (const auto& [path, parts] : by_path) {
    refuse_to_replace_input(path, inputs, result);
    if (parts.front()->in_output_folder) make_folder(fs::path(path).parent_path());
    Output& out = outputs.next(path);
    for (const ClassicFile* part : parts) {
      out.write(part->bytes.bytes());
      if (part != parts.back() && !part->bytes.bytes().ends_with('\n')) out.write("\n");
    }
  }
}

Result only_report(Result result, const std::string& report) {
  for (RunResult& run : result.runs) {
    std::erase_if(run.reports, [&](const Table& table) { return table.name != report; });
  }
  return result;
}

void add_columns(const Table& table, Strings& columns) {
  for (const Column& column : table.columns) {
    if (!contains(columns, column.name)) columns.push_back(column.name);
  }
}

void check_order(const std::vector<SortKey>& order, const Strings& columns) {
  for (const SortKey& key : order) {
    if (!contains(columns, key.column)) {
      throw UsageError("--order-by: " + unknown_word("column", key.column, columns));
    }
  }
}

}  // namespace

void note_missing_events(Result& result) {
  for (const RunResult& run : result.runs) {
    const Table* events = run.report("events");
    if (!events || std::cmp_greater(run.overview().integer("tasks"), events->row_count)) {
      result.notes.push_back(run.label + ": it has totals, and not an event for each task");
    }
  }
}

Delivery::Delivery(const Context& context, const std::optional<PluginInfo>& plugin, Subject subject)
    : line_(context.line),
      catalog_(context.catalog),
      subject_(subject),
      path_(line_.output == "-" ? std::nullopt : line_.output),
      to_folder_(is_folder(path_)),
      format_(choose_format(plugin)),
      wanted_{.named = line_.reports,
              .classic = format_.name == "classic",
              .options = {.slowest_rows = line_.limit.value_or(default_slowest_rows),
                          .slots = line_.slots,
                          .findings = line_.gate.severity ||
                                      (format_.name == "json" && subject != Subject::list),
                          .parts_of_run_only = is_screen(),
                          .slice = line_.slice,
                          .price = line_.price},
              .files_read =
                  path_ || option_given(plugin, line_.plugin_options, &OptionInfo::output_path)} {
  wanted_.all = std::erase(wanted_.named, "all") > 0 || (to_folder_ && line_.reports.empty());
  if (!to_folder_) {
    wanted_.implied =
        line_.reports.empty() ? default_reports() : split(format_.always_included, ',');
  }
  if (std::erase(wanted_.implied, "all") > 0) {
    wanted_.all = true;
    wanted_.notes_on_gaps = false;
  }
  check_options();
}

void Delivery::check_options() const {
  const std::string what =
      wanted_.classic ? "the classic layout" : fmt::format("the format {}", format_.name);
  const bool is_one_piece = wanted_.classic || format_.is_one_piece;
  if (subject_ == Subject::list && !format_.render_list) {
    throw UsageError(fmt::format("a list has no {} format", format_.name));
  }
  if (subject_ == Subject::fleet && !format_.render_fleet) {
    throw UsageError(fmt::format("a fleet has no {} format", format_.name));
  }
  if (to_folder_ && (is_one_piece || subject_ == Subject::list)) {
    throw UsageError(fmt::format("{} is one stream: give -o a file, not a folder",
                                 is_one_piece ? what : "a list"));
  }
  if (format_.name == "sqlite" && !path_ && Output().is_terminal()) {
    throw UsageError("a database is not for a terminal: add -o NAME.db");
  }
  if (subject_ == Subject::list || subject_ == Subject::fleet) return;
  if (wanted_.classic && (line_.price || !line_.slice.is_whole())) {
    throw UsageError("--where, --group-by and --price do not apply to the classic layout");
  }
  if (is_one_piece && (line_.limit || !line_.order.empty())) {
    throw UsageError("--order-by and --limit do not apply to " + what);
  }
  if (format_.name == "trace" && (subject_ == Subject::comparison || !line_.reports.empty())) {
    throw UsageError("a trace holds the events of runs, and no reports or comparison");
  }
}

const Format& Delivery::choose_format(const std::optional<PluginInfo>& plugin) const {
  const OptionInfo* classic =
      option_given(plugin, line_.plugin_options, &OptionInfo::implies_classic);
  if (classic && line_.format.value_or("classic") != "classic") {
    throw UsageError(
        fmt::format("--{} selects the classic layout, so it cannot go with --format={}",
                    classic->name, line_.format.value_or("")));
  }
  if (classic) return *find_named(formats(), "classic");
  if (line_.format) return *find_named(formats(), *line_.format);
  if (to_folder_) return *find_named(formats(), "csv");
  return format_of_extension(path_.value_or(""));
}

bool Delivery::is_screen() const {
  const bool for_people =
      format_.name == "text" || (format_.name == "markdown" && subject_ == Subject::comparison);
  return for_people && line_.reports.empty() && !to_folder_;
}

Strings Delivery::default_reports() const {
  Strings reports = split(format_.default_reports, ',');
  if (subject_ != Subject::comparison) return reports;
  // A format of one table gets the main one.
  if (reports == Strings{"groups"}) return {"changes"};
  for (const ComparisonReport& each : comparison_reports) reports.emplace_back(each.name);
  return reports;
}

void Delivery::arrange(Result& result) const {
  Strings columns;
  for (RunResult& run : result.runs) {
    for (Table& table : run.reports) {
      const bool asked_for =
          line_.reports.empty() || wanted_.all || contains(wanted_.named, table.name);
      if (!asked_for) continue;
      add_columns(table, columns);
      table = ordered(table, line_.order, is_screen() ? std::nullopt : line_.limit);
    }
  }
  if (!columns.empty()) check_order(line_.order, columns);
  if (format_.name == "trace") note_missing_events(result);
}

void Delivery::render(const Result& result, Output& out) const {
  Style style = style_for(out);
  style.threads = line_.jobs.value_or(available_cores());
  if (is_screen() && result.base) {
    (format_.name == "text" ? render_digest_text : render_digest_markdown)(
        digest_of(result, line_.limit), style, out);
  } else if (is_screen()) {
    render_screen(result, line_.limit, style, out);
  } else {
    format_.render(result, style, out);
  }
}

void Delivery::deliver(Result& result, const Strings& inputs) const {
  // A failed call must not wipe out an earlier result.
  const bool has_content =
      !result.runs.empty() && (wanted_.classic || !report_names(result).empty());
  try {
    Outputs outputs;
    Strings tables;
    write_classic_files(result, inputs, outputs);
    if (!path_) {
      render(result, outputs.next(std::nullopt));
    } else if (has_content && to_folder_) {
      tables = write_to_folder(result, inputs, outputs);
    } else if (has_content) {
      write_to_file(result, inputs, outputs);
    }
    outputs.commit();
    remove_earlier_tables(tables, inputs, result);
  } catch (const std::system_error& error) {
    result.errors.push_back({"", error.what()});
  }
}

void Delivery::write_to_file(const Result& result, const Strings& inputs, Outputs& outputs) const {
  refuse_to_replace_input(*path_, inputs, result);
  if (format_.name == "json" || format_.name == "csv")
    refuse_to_replace_others_data(*path_, inputs);
  render(result, outputs.next(path_));
}

Strings Delivery::write_to_folder(const Result& result, const Strings& inputs,
                                  Outputs& outputs) const {
  make_folder(*path_);
  Strings files;
  for (const std::string& report : report_names(result)) {
    const std::string& file =
        files.emplace_back(path_below(*path_, report + std::string(format_.extensions)));
    refuse_to_replace_input(file, inputs, result);
    render(only_report(result, report), outputs.next(file));
  }
  return files;
}

void Delivery::remove_earlier_tables(const Strings& written, const Strings& inputs,
                                     const Result& read) const {
  if (written.empty()) return;
  for (const std::string& file : earlier_tables(*path_, written, catalog_)) {
    if (!is_input(file, inputs, read)) fs::remove(file);
  }
}

void Delivery::deliver_list(const Table& table, const Strings& inputs, const Result& read) const {
  check_order(line_.order, names_of(table.columns));
  if (path_) refuse_to_replace_input(*path_, inputs, read);
  Output out(path_);
  format_.render_list(ordered(table, line_.order, line_.limit), style_for(out), out);
  out.commit();
}

Strings Delivery::fleet_reports() const {
  Strings all = names_of(fleet_tables);
  for (const std::string& name : wanted_.named) {
    if (!contains(all, name)) throw UsageError(unknown_word("report of a fleet", name, all));
  }
  if (to_folder_ ? wanted_.all : contains(line_.reports, "all")) return all;
  if (!line_.reports.empty()) return line_.reports;
  // A format of one table gets the main one, and a document for people all but the longest.
  if (format_.default_reports == "groups") return {"runs"};
  if (format_.name == "markdown") std::erase(all, "runs");
  return all;
}

void Delivery::check_order_of(const FleetReport& report) const {
  Strings columns;
  for (const std::string& name : fleet_reports()) {
    add_columns(*find_named(report.tables, name), columns);
  }
  check_order(line_.order, columns);
}

void Delivery::render_fleet(const FleetReport& report, Output& out) const {
  if (is_screen()) {
    render_fleet_screen(report, line_.limit, style_for(out), out);
  } else {
    format_.render_fleet(report, style_for(out), out);
  }
}

void Delivery::deliver_fleet(FleetReport report, const Strings& inputs, Result& said) const {
  // A failed call must not wipe out an earlier result.
  if (path_ && report.totals.runs == 0 && !contains(line_.reports, "errors")) return;
  std::vector<Table> tables;
  for (const std::string& name : fleet_reports()) {
    tables.push_back(ordered(*find_named(report.tables, name), line_.order,
                             is_screen() ? std::nullopt : line_.limit));
  }
  Outputs outputs;
  const auto write_to = [&](const std::optional<std::string>& path, std::vector<Table> some) {
    if (path) refuse_to_replace_input(*path, inputs, said);
    report.tables = std::move(some);
    render_fleet(report, outputs.next(path));
  };
  try {
    Strings written;
    if (to_folder_) {
      make_folder(*path_);
      for (const Table& table : tables) {
        written.push_back(path_below(*path_, table.name + std::string(format_.extensions)));
        write_to(written.back(), {table});
      }
    } else {
      write_to(path_, tables);
    }
    outputs.commit();
    remove_earlier_tables(written, inputs, said);
  } catch (const std::system_error& error) {
    said.errors.push_back({"", error.what()});
  }
}

}  // namespace analyzer
