// Checks that the samples give every declared report, and the same output each time.
#include <fmt/format.h>

#include "check/checks.hpp"
#include "worker/wire.hpp"

namespace analyzer {
namespace {

// Enough cores to give each of a few units several threads, on any machine.
constexpr unsigned many_cores = 8;

template <class T>
bool differ(const T& one, const T& other) {
  return pack(one).bytes.bytes() != pack(other).bytes.bytes();
}

// Equal tables may store their cells differently, so this compares the cells themselves.
bool differ(const Table& one, const Table& other) {
  return differ(one.columns, other.columns) ||
         !std::ranges::equal(one.rows(), other.rows(), {}, &Row::cells, &Row::cells);
}

// Describes the first difference, or returns an empty string if there is none.
std::string difference(const Result& one, const Result& other) {
  if (!other.errors.empty()) return "an error (" + other.errors.front().message + ")";
  if (one.runs.size() != other.runs.size()) return "another number of runs";
  for (std::size_t i = 0; i < one.runs.size(); ++i) {
    const RunResult& run = one.runs[i];
    const RunResult& again = other.runs[i];
    for (const Table& table : run.reports) {
      const Table* same = find_named(again.reports, table.name);
      if (!same || differ(table, *same)) return "another report " + table.name;
    }
    if (run.warnings != again.warnings) return "other warnings";
    if (run.classic.bytes() != again.classic.bytes()) return "another classic layout";
    const auto same_file = [](const ClassicFile& a, const ClassicFile& b) {
      return a.path == b.path && a.bytes.bytes() == b.bytes.bytes();
    };
    if (!std::ranges::equal(run.classic_files, again.classic_files, same_file))
      return "other files";
    if (differ(run.info, again.info) || differ(run.findings, again.findings))
      return "other attributes or settings";
  }
  return "";
}

// Returns the reports that the plugin neither built nor marked as unavailable.
Strings forgotten_reports(const PluginInfo& plugin, const Result& result) {
  Strings forgotten;
  for (const ReportInfo& report : plugin.reports) {
    const std::string ending = fmt::format("'{}': {}", report.name, not_given(plugin));
    const auto says_so = [&](const std::string& note) { return note.ends_with(ending); };
    if (std::ranges::any_of(result.notes, says_so)) forgotten.push_back(report.name);
  }
  return forgotten;
}

std::string advice_on(const InputError& error, const PluginInfo& plugin,
                      const std::string& sample) {
  if (error.fault == Fault::none && is_mapping_file(plugin.path))
    return "Correct the mapping, or give a sound sample.";
  if (error.fault == Fault::none) return "Make parse read this sample, or give a sound one.";
  const std::string_view rule =
      error.fault == Fault::mistake
          ? "Give each row one cell for each column, of that column's type or null, use only the "
            "ids that this run gave out, and report bad input as an error of that file."
          : "parse must return, and print nothing. For a large sample, raise the limit.";
  return fmt::format("{} To see where it fails: {}", rule, debugger_command(plugin, sample));
}

}  // namespace

CheckResult check_reports(const CheckSettings& settings) {
  const PluginInfo& plugin = settings.plugin;
  for (const std::string& sample : settings.samples) {
    const Result result = PluginRunner(settings).analyse(sample);
    if (!result.errors.empty()) {
      const InputError& error = result.errors.front();
      return {CheckResult::failed, error.message, advice_on(error, plugin, sample)};
    }
    if (const Strings forgotten = forgotten_reports(plugin, result); !forgotten.empty()) {
      return {CheckResult::failed, fmt::format("{} gives no report {}", sample, join(forgotten)),
              "Open a table for each report that is wanted, or say why there is none with "
              "mark_unavailable, or take the report out of the descriptor."};
    }
  }
  return {CheckResult::passed, "each is given, and its rows fit its columns"};
}

CheckResult check_repeatable(const CheckSettings& settings) {
  for (const std::string& sample : settings.samples) {
    PluginRunner runner(settings);
    const Result first = runner.analyse(sample);
    const std::string in_new_worker = difference(first, PluginRunner(settings).analyse(sample));
    if (!in_new_worker.empty()) {
      return {CheckResult::failed,
              fmt::format("a second reading of {} gave {}", sample, in_new_worker),
              "Keep the clock, random numbers, process ids, addresses and uninitialised memory out "
              "of the output."};
    }
    const std::string again = difference(first, runner.analyse(sample));
    if (!again.empty()) {
      return {CheckResult::failed,
              fmt::format("a second reading of {} in one process gave {}", sample, again),
              "One worker reads many inputs: keep no state in static or global variables."};
    }
  }
  return {CheckResult::passed, "the same output in a new and in a used worker"};
}

CheckResult check_jobs(const CheckSettings& settings) {
  constexpr int attempts = 3;  // a race does not show every time
  for (const std::string& sample : settings.samples) {
    const Result alone = PluginRunner(settings).analyse(sample);
    for (int attempt = 0; attempt < attempts; ++attempt) {
      const std::string found =
          difference(alone, PluginRunner(settings, many_cores).analyse(sample));
      if (found.empty()) continue;
      return {CheckResult::failed,
              fmt::format("with --jobs={}, {} gave {} than with 1", many_cores, sample, found),
              "Let each piece of parallel_for write to its own sink and share nothing that it "
              "changes. Never sort or name by an interned id."};
    }
  }
  return {CheckResult::passed, fmt::format("the same output with --jobs=1 and {}", many_cores)};
}

}  // namespace analyzer
