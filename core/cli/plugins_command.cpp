// The command `analyzer plugins`, which lists, describes, creates and checks plugins.
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "check/conformance.hpp"
#include "cli/help/topics.hpp"
#include "cli/output_writer.hpp"
#include "input/tree.hpp"
#include "model/table_builder.hpp"
#include "plugin/search_path.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {
namespace {

namespace fs = std::filesystem;

ExitCode list_plugins(const Context& context) {
  if (!context.operands.empty()) throw context.command.usage_error();
  TableBuilder table({{"name"}, {"version"}, {"summary"}, {"vendor"}, {"status"}, {"path"}},
                     "plugins");
  context.engine.catalog().check_mappings();
  const std::vector<PluginInfo> plugins = context.engine.catalog().all();
  context.progress.clear();
  for (const PluginInfo& plugin : plugins) {
    table.add({display_path(plugin.name), text_or_null(plugin.version),
               text_or_null(plugin.summary), text_or_null(plugin.vendor),
               plugin.problem.empty() ? "ok" : decode_utf8(plugin.problem),
               display_path(plugin.path)});
  }
  if (plugins.empty())
    say("note", "no plugin was found in " + join(context.engine.catalog().folders()));
  return write_list(context, std::move(table).finish());
}

// Runs `analyzer plugins` when no known command follows it.
ExitCode run_plugins(const Context& context) {
  if (context.operands.empty()) return list_plugins(context);
  Strings known;
  for (const Command* each : subcommands_of("plugins")) known.emplace_back(each->last_word());
  throw UsageError(unknown_word_message("plugins command", context.operands[0], known));
}

ExitCode show_plugin(const Context& context) {
  if (context.operands.size() != 1) throw context.command.usage_error();
  const PluginInfo plugin = plugin_named(context.engine.catalog(), context.operands[0]);
  return print(fmt::format("Name:    {}\nVersion: {}\nVendor:  {}\n{}: {}\n\n{}", plugin.name,
                           plugin.version, plugin.vendor,
                           is_mapping_file(plugin.path) ? "Mapping" : "Library", plugin.path,
                           plugin_help(plugin).as_text()));
}

constexpr std::string_view check_status_names[] = {"ok", "failed", "skipped"};

// The default limits of a check: far more than a small sample needs, yet short enough to wait for.
constexpr double check_seconds = 10;
constexpr std::uint64_t check_memory_bytes = std::uint64_t{2} << 30;

std::optional<std::string> shipped_sample(const PluginInfo& plugin) {
  const fs::path sample = data_folder() / "samples" / plugin.name;
  return fs::exists(sample) ? std::optional(sample.string()) : std::nullopt;
}

CheckSettings check_settings(const Context& context, const std::string& name, Strings samples) {
  if (context.choice.in_process) {
    throw UsageError("plugins check needs workers, so drop --in-process");
  }
  for (const std::string& sample : samples) InputTree().at({sample});  // throws if there is none
  context.engine.catalog().check_mappings();
  const WorkerLimits& given = context.choice.limits;
  CheckSettings settings{.plugin = context.engine.catalog().first_named(name),
                         .samples = std::move(samples),
                         .limits = {given.seconds.value_or(check_seconds),
                                    given.memory_bytes.value_or(check_memory_bytes)},
                         .strict = context.line.strict};
  if (const auto own = shipped_sample(settings.plugin); own && settings.samples.empty()) {
    settings.samples = {*own};
  }
  for (const PluginInfo& other : context.engine.catalog().usable()) {
    const auto sample = shipped_sample(other);
    if (sample && other.name != settings.plugin.name) {
      settings.other_formats.push_back({other, *sample});
    }
  }
  context.progress.clear();
  return settings;
}

void print_check_result(std::string_view check, const CheckResult& result) {
  constexpr std::size_t indent = 22;
  constexpr Colour colours[] = {Colour::green, Colour::red, Colour::dim};
  Output out;
  const Style style = style_for(out);
  const std::size_t width = style.width.value_or(80);
  std::string text = wrap(printable(result.detail), width, indent).substr(indent);
  if (!result.advice.empty()) text += wrap("To fix: " + printable(result.advice), width, indent);
  const std::string status = fmt::format("{:7}", check_status_names[result.status]);
  out.write_trusted(
      fmt::format("  {} {:11} {}", coloured(status, colours[result.status], style), check, text));
  out.commit();
}

ExitCode check_plugin(const Context& context) {
  const Strings& words = context.operands;
  if (words.empty()) throw context.command.usage_error();
  const Destination destination = choose_destination(context, ResultKind::list);
  // Without --format or -o, each check is shown as soon as it ends.
  const bool is_live = !context.line.format && !destination.path;
  const CheckSettings settings =
      check_settings(context, words[0], {words.begin() + 1, words.end()});
  if (is_live) print(printable(settings.plugin.path) + "\n");

  TableBuilder table({{"check"}, {"status"}, {"detail"}, {"advice"}}, "checks");
  std::array<int, std::size(check_status_names)> counts{};
  run_checks(settings, [&](std::string_view check, const CheckResult& result) {
    ++counts.at(result.status);
    table.add({check, check_status_names[result.status], decode_utf8(result.detail),
               text_or_null(decode_utf8(result.advice))});
    if (is_live) print_check_result(check, result);
  });
  if (is_live) {
    print(fmt::format("{} passed, {} failed, {} skipped\n", counts[CheckResult::passed],
                      counts[CheckResult::failed], counts[CheckResult::skipped]));
  } else if (write_list(context, std::move(table).finish()) != exit_done) {
    return exit_unusable;
  }
  return counts[CheckResult::failed] == 0 ? exit_done : exit_unusable;
}

}  // namespace

std::vector<Command> plugins_commands() {
  static const std::string for_runs =
      "cache,fail-on,group-by,list-reports,price,report,slots,where";
  static const std::string for_tables = for_runs + ",format,output";
  return {
      {.name = "plugins",
       .summary = "List, write and check plugins",
       .run = run_plugins,
       .operands = "[COMMAND]",
       .examples = {"analyzer plugins list", "analyzer plugins new render"},
       .description = {"A plugin reads one format. It is a mapping file or a shared library. "
                       "Without a COMMAND, this lists the plugins."},
       .rejected_options = for_runs},
      {.name = "plugins list",
       .summary = "Show each plugin, and whether it can be used",
       .run = list_plugins,
       .examples = {"analyzer plugins list", "analyzer plugins list --format=json"},
       .description =
           {"analyzer looks for *.toml and *.so files in each --plugin-dir, then in the folders of "
            "ANALYZER_PLUGIN_PATH, then in ~/.local/share/analyzer/plugins, and last in "
            "lib/analyzer/plugins under its own prefix. The first plugin of a name wins. A mapping "
            "can only read its input, but a library can do all that you can, so install only "
            "libraries that you trust."},
       .options = "plugin-dir,format,output",
       .rejected_options = for_runs},
      {.name = "plugins info",
       .summary = "Show a plugin's inputs, options and reports",
       .run = show_plugin,
       .operands = "NAME",
       .examples = {"analyzer plugins info myformat --plugin-dir build"},
       .options = "plugin-dir",
       .rejected_options = for_tables},
      {.name = "plugins new",
       .summary = "Write a working plugin to start from",
       .run = new_plugin,
       .operands = "NAME",
       .examples = {"analyzer plugins new farm --from farm.csv", "analyzer plugins new myformat"},
       .description =
           {"With --from, the new folder NAME gets a mapping, which needs no compiler. It is "
            "guessed from the headings and the values of the SAMPLE. Without --from, the folder "
            "gets a small C++ plugin, with a build file, a sample and a test."},
       .options = "from",
       .rejected_options = for_tables},
      {.name = "plugins check",
       .summary = "Test a plugin on sound, damaged and foreign inputs",
       .run = check_plugin,
       .operands = "NAME|PATH [SAMPLE...]",
       .examples = {"analyzer plugins check build/myformat.so sample"},
       .description =
           {"A SAMPLE is a sound input of the plugin's format. Keep it small, because it is read a "
            "few hundred times. Each check that fails says how to fix the plugin, and the exit "
            "code is then 1. With --strict, a damaged input must not make the plugin throw an "
            "unexpected exception or break a rule of the interface either."},
       .options = "plugin-dir,format,output",
       .rejected_options = for_runs}};
}

}  // namespace analyzer
