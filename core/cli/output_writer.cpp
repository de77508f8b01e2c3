#include "cli/output_writer.hpp"

#include <filesystem>
#include <map>

#include "cli/overwriting.hpp"

namespace analyzer {
namespace {

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
}

// If several runs name the same file, their contents are concatenated in it.
void write_classic_files(const Result& result, Outputs& outputs) {
  std::map<std::string, std::vector<const ClassicFile*>> by_path;
  for (const RunResult& run : result.runs) {
    for (const ClassicFile& file : run.classic_files) by_path[file.path].push_back(&file);
  }
  for (const auto& [path, parts] : by_path) {
    refuse_to_replace_input(path, result);
    if (parts.front()->in_output_folder) make_folder(std::filesystem::path(path).parent_path());
    Output& out = outputs.next(path);
    for (const ClassicFile* part : parts) {
      out.write(part->bytes.bytes());
      if (part != parts.back() && !part->bytes.bytes().ends_with('\n')) out.write("\n");
    }
  }
}

Result only_report(Result result, const std::string& report) {
  const auto is_other = [&](const Table& table) { return table.name != report; };
  std::erase_if(result.tables, is_other);
  for (RunResult& run : result.runs) std::erase_if(run.reports, is_other);
  return result;
}

// A failed command must not replace an earlier result with an empty one.
bool has_content_to_save(const Context& context, const Destination& destination,
                         const Result& result) {
  if (result.is_fleet())
    return result.fleet_totals().integer("runs") > 0 || contains(context.line.reports, "errors");
  return destination.format.name == "classic" ? !result.runs.empty()
                                              : !result.report_names().empty();
}

}  // namespace

Style style_of(const Context& context, const Destination& destination, const Output& out) {
  Style style = style_for(out);
  style.threads = context.engine.pool().cores();
  style.is_summary = destination.is_summary;
  style.summary_rows = context.line.limit;
  style.is_replaced_on_change = context.line.watch;
  return style;
}

void write_files(const Context& context, const Destination& destination, const Result& result) {
  const auto& [kind, format, path, is_folder, is_summary] = destination;
  Outputs outputs;
  const auto render_to = [&](const std::optional<std::string>& file, const Result& part) {
    if (file) refuse_to_replace_input(*file, result);
    Output& out = outputs.next(file);
    destination.format.render(part, style_of(context, destination, out), out);
  };
  write_classic_files(result, outputs);
  const bool has_content = !path || has_content_to_save(context, destination, result);
  Strings tables;
  if (has_content && is_folder) {
    make_folder(*path);
    for (const std::string& report : result.report_names()) {
      render_to(tables.emplace_back(path_below(*path, report + std::string(format.extensions))),
                only_report(result, report));
    }
  } else if (has_content) {
    if (path && result.tables.empty() && (format.name == "json" || format.name == "csv")) {
      refuse_to_replace_input(*path, result);
      refuse_to_replace_data_in_input(*path, result.inputs);
    }
    render_to(path, result);
  }
  outputs.commit();
  if (!tables.empty()) remove_stale_reports(*path, tables, result, context.engine.catalog());
}

ExitCode write_result(const Context& context, const Destination& destination, Result result) {
  context.progress.clear();
  // If --so-far finds that the job has already ended, show the ordinary summary and not the screen
  // for a running job.
  for (RunResult& run : result.runs) {
    if (run.live && run.live->state == RunState::ended) run.live.reset();
  }
  try {
    write_files(context, destination, result);
  } catch (const std::system_error& error) {
    result.errors.push_back({"", error.what()});
  }
  return print_messages(result, context.line.strict);
}

ExitCode write_answer(const Context& context, const Destination& destination, Result result) {
  if (!result.runs.empty() || !result.tables.empty())
    return write_result(context, destination, std::move(result));
  context.progress.clear();
  return print_messages(result, context.line.strict);
}

ExitCode write_list(const Context& context, Table list, Strings inputs) {
  const Destination destination = choose_destination(context, ResultKind::list);
  Result result{.tables = {std::move(list)}, .inputs = std::move(inputs)};
  sort_and_limit(result, make_request(context, destination, {}));
  return write_result(context, destination, std::move(result));
}

}  // namespace analyzer
