// The command `analyzer fleet`, and its steps `find`, `map` and `merge`.
#include <filesystem>

#include <fmt/format.h>

#include "cli/help.hpp"
#include "cli/output_writer.hpp"
#include "cli/overwriting.hpp"
#include "input/pipe_entry.hpp"

namespace analyzer {
namespace {

void check_fleet_options(const CommandLine& line, const std::string& step, const Strings& inputs) {
  if (inputs.empty())
    throw UsageError(fmt::format("usage: {}, or {}", fleet_usage, fleet_steps_usage));
  if (step == "merge" && line.cache) throw UsageError("fleet merge reads no logs, so drop --cache");
  const bool has_report_options = line.format || !line.reports.empty() || line.limit ||
                                  !line.order.empty() || line.price || line.gate.severity ||
                                  line.gate.slowdown;
  if (has_report_options && (step == "find" || step == "map")) {
    throw UsageError("fleet " + step +
                     " writes JSON Lines; the options for reports go to fleet merge");
  }
  const bool reads_list = step == "map" && inputs == Strings{"-"};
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

}  // namespace

ExitCode fleet_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(fleet_reports_help().substr(1));
  const std::string step =
      line.operands.size() > 1 && contains(fleet_steps, line.operands[1]) ? line.operands[1] : "";
  const Strings inputs(line.operands.begin() + (step.empty() ? 1 : 2), line.operands.end());
  check_fleet_options(line, step, inputs);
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

}  // namespace analyzer
