// analyzer plugins check
#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/unicode.hpp"
#include "check/conformance.hpp"
#include "cli/context.hpp"
#include "cli/output_writer.hpp"
#include "input/tree.hpp"
#include "model/table_builder.hpp"
#include "plugin/search_path.hpp"
#include "render/text/text_table.hpp"

namespace analyzer {
namespace {

constexpr std::string_view status_names[] = {"ok", "failed", "skipped"};

// Far more than a small sample needs, and little enough to wait for.
constexpr double check_seconds = 10;
constexpr std::uint64_t check_memory_bytes = std::uint64_t{2} << 30;

std::optional<std::string> shipped_sample(const PluginInfo& plugin) {
  const std::filesystem::path sample = data_folder() / "samples" / plugin.name;
  return std::filesystem::exists(sample) ? std::optional(sample.string()) : std::nullopt;
}

CheckSettings examination_of(const Context& context, const std::string& name, Strings samples) {
  if (context.choice.in_process) {
    throw UsageError("plugins check needs workers, so drop --in-process");
  }
  for (const std::string& sample : samples) InputTree().at({sample});  // throws if there is none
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
      settings.neighbours.push_back({other, *sample});
    }
  }
  context.progress.clear();
  return settings;
}

void show_verdict(std::string_view check, const CheckResult& verdict) {
  constexpr std::size_t indent = 22;
  constexpr Colour inks[] = {Colour::green, Colour::red, Colour::dim};
  Output out;
  const Style style = style_for(out);
  const std::size_t width = style.width.value_or(80);
  std::string text = wrap(printable(verdict.detail), width, indent).substr(indent);
  if (!verdict.advice.empty()) text += wrap("To fix: " + printable(verdict.advice), width, indent);
  const std::string status = fmt::format("{:7}", status_names[verdict.status]);
  out.write_trusted(
      fmt::format("  {} {:11} {}", coloured(status, inks[verdict.status], style), check, text));
  out.commit();
}

}  // namespace

ExitCode check_plugin_command(const Context& context, const std::string& name, Strings samples) {
  const Destination destination = choose_destination(context, ResultKind::list);
  // Without --format or -o, each check is shown as soon as it ends.
  const bool is_live = !context.line.format && !destination.path;
  const CheckSettings settings = examination_of(context, name, std::move(samples));
  if (is_live) print(printable(settings.plugin.path) + "\n");

  TableBuilder table({{"check"}, {"status"}, {"detail"}, {"advice"}}, "checks");
  std::array<int, std::size(status_names)> counts{};
  examine(settings, [&](std::string_view check, const CheckResult& verdict) {
    ++counts.at(verdict.status);
    table.add({check, status_names[verdict.status], decode_utf8(verdict.detail),
               text_or_null(decode_utf8(verdict.advice))});
    if (is_live) show_verdict(check, verdict);
  });
  if (is_live) {
    print(fmt::format("{} passed, {} failed, {} skipped\n", counts[CheckResult::passed],
                      counts[CheckResult::failed], counts[CheckResult::skipped]));
  } else if (write_list(context, destination, std::move(table).finish()) != exit_done) {
    return exit_unusable;
  }
  return counts[CheckResult::failed] == 0 ? exit_done : exit_unusable;
}

}  // namespace analyzer
