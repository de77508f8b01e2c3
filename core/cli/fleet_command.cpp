// The command `analyzer fleet`, and its steps `find`, `map` and `merge`.
#include <filesystem>

#include <fmt/format.h>

#include "cli/help/topics.hpp"
#include "cli/output_writer.hpp"
#include "cli/overwriting.hpp"
#include "input/pipe_entry.hpp"
#include "input/served_entry.hpp"

namespace analyzer {
namespace {

void check_fleet_options(const Context& context, std::string_view step) {
  const CommandLine& line = context.line;
  const Strings& inputs = context.operands;
  if (inputs.empty()) throw context.command.usage_error();
  if (step == "merge" && line.cache) throw UsageError("fleet merge reads no logs, so drop --cache");
  const bool has_report_options = line.format || !line.reports.empty() || line.limit ||
                                  !line.order.empty() || line.price || line.gate.severity ||
                                  line.gate.slowdown;
  if (has_report_options && (step == "find" || step == "map")) {
    throw UsageError(
        fmt::format("fleet {} writes JSON Lines; the options for reports go to fleet merge", step));
  }
  // `fleet find -` is only for the cluster job. See fleet/search_round.hpp.
  const bool may_read_list = step == "map" || (step == "find" && files_are_served());
  const bool reads_list = may_read_list && inputs == Strings{"-"};
  if (step != "merge" && !reads_list && std::ranges::any_of(inputs, is_pipe)) {
    throw UsageError(
        "a fleet is read from folders; only `fleet map -` and `fleet merge -` take a pipe");
  }
}

fleet::Options fleet_options(const CommandLine& line, const Strings& inputs) {
  fleet::Options options{.cache_path = line.cache};
  for (const auto& [name, value] : line.host_options) {
    if (name.starts_with("max-") && name != "max-memory")
      options.cache_settings.insert(options.cache_settings.end(), {name, value});
  }
  if (!line.output) return options;
  options.before_reading = [&](const fleet::Found& found) {
    std::error_code ignored;
    if (line.cache && std::filesystem::equivalent(*line.output, *line.cache, ignored)) {
      throw UsageError("-o and --cache name the same file");
    }
    refuse_to_replace_input(*line.output, {.inputs = inputs});
    refuse_to_replace_part_of(found, *line.output);
  };
  return options;
}

ExitCode run_fleet(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(report_list(fleet_reports()).as_text());
  const std::string_view step = context.command.last_word();
  const Strings& inputs = context.operands;
  check_fleet_options(context, step);
  fleet::Options options = fleet_options(line, inputs);

  if (step == "find" || step == "map") {
    Output out(line.output == "-" ? std::nullopt : line.output);
    options.step = step == "find" ? fleet::Step::find : fleet::Step::map;
    options.write_line = [&](std::string_view text) { out.write(text); };
    const Result result = fleet::analyse(
        context.engine,
        {.inputs = inputs, .plugin = context.plugin, .plugin_options = line.plugin_options},
        options);
    context.progress.clear();
    out.commit();
    return print_messages(result, line.strict);
  }
  const Destination destination = choose_destination(context, ResultKind::fleet);
  const Request request = make_request(context, destination, inputs);
  if (step == "merge") options.step = fleet::Step::merge;
  return write_result(context, destination, fleet::analyse(context.engine, request, options));
}

}  // namespace

std::vector<Command> fleet_commands() {
  constexpr std::string_view rejected = "where,group-by,slots,so-far";
  return {
      {.name = "fleet",
       .summary = "Rank all the runs under some folders",
       .run = run_fleet,
       .operands = "DIR...",
       .examples =
           {"analyzer fleet runs/                       # waste, slowdowns and bad machines",
            "analyzer fleet runs/ --cache=fleet.cache   # next time, read only new logs",
            "analyzer fleet runs/ --report=errors       # what could not be read",
            "analyzer fleet runs/ -o fleet.html"},
       .description =
           {"analyzer reads every run under the folders, in any mix of formats, and keeps a small "
            "summary of each. The three commands below do the same work in steps, so that you can "
            "spread it over many machines. Write ./map for a folder that is named like a step."},
       .options = "cache,fail-on,report,format,output,price,order-by,limit,plugin,jobs,strict",
       .rejected_options = rejected,
       .reports = fleet_reports},
      {.name = "fleet find",
       .summary = "List the logs under some folders, as JSON Lines",
       .run = run_fleet,
       .operands = "DIR...",
       .examples = {"analyzer fleet find runs/ > units.jsonl"},
       .description = {"Each line is one unit of work. Split the lines in any way, and give each "
                       "part to `analyzer fleet map -`."},
       .options = "output,plugin,jobs",
       .rejected_options = rejected},
      {.name = "fleet map",
       .summary = "Summarise each run, as JSON Lines",
       .run = run_fleet,
       .operands = "DIR... | -",
       .examples = {"analyzer fleet map runs/ > summaries.jsonl",
                    "analyzer fleet find runs/ | analyzer fleet map - > summaries.jsonl"},
       .description = {"The command reads the runs under the folders or, with -, the runs that the "
                       "lines of `analyzer fleet find` on standard input name."},
       .options = "output,cache,plugin,jobs",
       .rejected_options = rejected},
      {.name = "fleet merge",
       .summary = "Make the fleet's reports from summaries",
       .run = run_fleet,
       .operands = "FILE...",
       .examples = {"analyzer fleet map runs/ | analyzer fleet merge - -o fleet.html"},
       .description =
           {"Each FILE holds lines of `analyzer fleet map`, in any order, and may be compressed. "
            "The result is the same as that of `analyzer fleet` on the logs."},
       .options = "fail-on,report,format,output,price,order-by,limit,strict",
       .rejected_options = rejected,
       .reports = fleet_reports}};
}

}  // namespace analyzer
