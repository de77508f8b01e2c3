// The commands that read runs: the default one, `compare` and `query`.
#include <fmt/format.h>

#include "cli/help.hpp"
#include "cli/output_writer.hpp"
#include "compare/compare.hpp"

namespace analyzer {
namespace {

// If an input of `compare` or `query` fails, there is no answer, not even an empty one.
ExitCode write_answer(const Context& context, const Destination& destination, Result result) {
  if (!result.runs.empty() || !result.tables.empty())
    return write_result(context, destination, std::move(result));
  context.progress.clear();
  return print_messages(result, context.line.strict);
}

}  // namespace

ExitCode analyse_command(const Context& context) {
  if (context.line.gate.slowdown) {
    throw UsageError(fmt::format("--fail-on with a percentage needs two runs: {}", compare_usage));
  }
  const Destination destination = choose_destination(context, ResultKind::runs);
  Request request = make_request(context, ResultKind::runs, destination);
  request.inputs = context.line.operands;
  try {
    return write_result(context, destination, context.engine.run(request));
  } catch (const NoInput& error) {
    context.progress.clear();
    say("error", error.what());
    const std::string usage =
        context.plugin ? plugin_usage(*context.plugin) : "Usage: analyzer [OPTION...] INPUT...\n";
    fmt::print(stderr, "{}\nAdd --help for the options.\n", printable_lines(usage));
    return exit_usage;
  }
}

ExitCode compare_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.list_reports) return print(comparison_reports_help().substr(1));
  const Destination destination = choose_destination(context, ResultKind::comparison);
  if (line.operands.size() != 3) throw UsageError(fmt::format("usage: {}", compare_usage));
  Request request = make_request(context, ResultKind::comparison, destination);
  request.baseline = line.operands[1];
  request.inputs = {line.operands[2]};
  return write_answer(context, destination, context.engine.run(request));
}

ExitCode query_command(const Context& context) {
  const CommandLine& line = context.line;
  if (line.operands.size() < 2) throw UsageError(fmt::format("usage: {}", query_usage));
  if (!line.reports.empty()) throw UsageError("a query names its own tables, so drop --report");
  if (line.gate.slowdown) throw UsageError("--fail-on with a percentage is for compare");
  const Destination destination = choose_destination(context, ResultKind::list);
  Request request = make_request(context, ResultKind::list, destination);
  request.sql = line.operands[1];
  request.inputs.assign(line.operands.begin() + 2, line.operands.end());
  try {
    return write_answer(context, destination, context.engine.run(request));
  } catch (const NoInput&) {
    throw UsageError(fmt::format("no INPUT; usage: {}", query_usage));
  }
}

}  // namespace analyzer
