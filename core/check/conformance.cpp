#include "check/conformance.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "check/checks.hpp"

namespace analyzer {
namespace {

// A precondition of a check. Each value implies the ones before it.
enum class Needs { nothing, library, samples, results, same_results };

struct Check {
  std::string_view name;
  Needs needs;
  CheckResult (*run)(const CheckSettings&);
};

constexpr Check checks[] = {
    {"descriptor", Needs::nothing, check_descriptor},
    {"symbols", Needs::library, check_symbols},
    {"accepts", Needs::samples, check_accepts},
    {"declines", Needs::library, check_declines},
    {"reports", Needs::samples, check_reports},
    {"repeatable", Needs::results, check_repeatable},
    {"jobs", Needs::same_results, check_jobs},
    {"empty", Needs::library, check_empty},
    {"cut", Needs::results, check_cut},
    {"corrupt", Needs::results, check_corrupt},
};

}  // namespace

void run_checks(const CheckSettings& settings,
                const std::function<void(std::string_view check, const CheckResult&)>& on_verdict) {
  Strings failed;
  const auto why_skipped = [&](Needs needs) -> std::string {
    if (needs >= Needs::library && !settings.plugin.problem.empty()) return "it does not load";
    if (needs >= Needs::samples && settings.samples.empty()) return "no SAMPLE was given";
    if (needs >= Needs::results && contains(failed, "reports")) return "`reports` must pass first";
    const bool varies = needs == Needs::same_results && contains(failed, "repeatable");
    return varies ? "`repeatable` must pass first" : "";
  };
  for (const Check& check : checks) {
    const std::string reason = why_skipped(check.needs);
    const CheckResult verdict =
        reason.empty() ? check.run(settings) : CheckResult{CheckResult::skipped, reason};
    if (verdict.status == CheckResult::failed) failed.emplace_back(check.name);
    on_verdict(check.name, verdict);
  }
}

PluginRunner::PluginRunner(const CheckSettings& settings, unsigned cores)
    : plugin_(settings.plugin), engine_({}, {.limits = settings.limits}) {
  engine_.pool().set_cores(cores);
}

Scan PluginRunner::probe(const std::string& input, const PluginInfo* rival) {
  std::vector plugins{plugin_};
  if (rival) plugins.push_back(*rival);
  return scan(engine_.pool(), plugins, {input}, {});
}

Result PluginRunner::analyse(const std::string& input) {
  Result result = analyse(input, {.all = true, .lists_files = true});
  if (!plugin_.has_classic || !result.errors.empty()) return result;
  Result classic = analyse(input, {.classic = true});
  append_all(result.runs, classic.runs);
  // An input need not have a classic layout, so only the plugin's faults count as errors.
  std::ranges::copy_if(classic.errors, std::back_inserter(result.errors),
                       [](const InputError& error) { return error.fault != Fault::none; });
  return result;
}

Result PluginRunner::analyse(const std::string& input, const ReportSelection& wanted) {
  try {
    return engine_.run({.inputs = {input}, .plugin = plugin_, .reports = wanted});
  } catch (const UsageError& error) {
    return {.errors = {{input, input + ": " + error.what()}}};
  }
}

std::string debugger_command(const PluginInfo& plugin, const std::string& input) {
  return fmt::format("gdb --args analyzer --in-process --report=all --plugin={} {}", plugin.path,
                     input);
}

}  // namespace analyzer
