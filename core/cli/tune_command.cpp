// The command `analyzer tune`.
#include "cli/output_writer.hpp"
#include "cli/overwriting.hpp"

namespace analyzer {
namespace {

// The settings go to a file of any name, unless that name or an option asks for tables.
bool wants_tables(const CommandLine& line) {
  if (line.format || !line.reports.empty()) return true;
  const Format* format = format_with_extension_of(line.output.value_or(""));
  return format && format->name != "text";
}

ExitCode write_settings_file(const Context& context) {
  const CommandLine& line = context.line;
  if (line.limit || !line.order.empty())
    throw UsageError("--order-by and --limit apply to tables; add --format=text or --format=csv");
  const auto path = line.output == "-" ? std::nullopt : line.output;
  if (path && is_folder_path(*path))
    throw UsageError("the settings are one file: give -o a file, not a folder");
  Request request = make_request(context, {ResultKind::list, *find_named(formats(), "text"), path},
                                 context.operands);
  request.tuning = Request::Tuning::settings_file;
  const Result result = context.engine.run(request);
  context.progress.clear();
  if (result.errors.empty()) {
    if (path) refuse_to_replace_input(*path, result);
    Output out(path);
    for (const RunResult& run : result.runs) out.write(run.settings_file);
    out.commit();
  }
  return print_messages(result, line.strict);
}

ExitCode write_tuning_tables(const Context& context) {
  const Destination destination = choose_destination(context, ResultKind::tuning);
  Request request = make_request(context, destination, context.operands);
  // The Python package wants the file beside the tables.
  request.tuning = destination.format.name == "python" ? Request::Tuning::settings_file
                                                       : Request::Tuning::tables;
  return write_answer(context, destination, context.engine.run(request));
}

ExitCode run_tune(const Context& context) {
  return wants_tables(context.line) ? write_tuning_tables(context) : write_settings_file(context);
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .summary = "Write better settings for a job, in its system's own syntax",
      .run = run_tune,
      .operands = "INPUT...",
      .examples = {"analyzer tune eventlog -o tuned.conf   # the settings, as a file",
                   "analyzer tune jobstore --price=0.05    # each step's requests, and the saving",
                   "analyzer tune eventlog --format=csv    # the report tuning"},
      .description = {"The INPUTs are runs of one job, as logs or as saved results. Each line "
                      "of the file has its reason above it, and the first lines say how to use "
                      "the file. Problems that no setting fixes follow as comments.",
                      "With --format or --report, or an extension of -o such as .csv or .json, "
                      "the command writes the report tuning for all the runs together."},
      .options = "output,format,price,where,plugin,strict",
      .rejected_options = "cache,slots,fail-on,group-by,list-reports"};
}

}  // namespace analyzer
