#include "compare/gate.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/human_units.hpp"
#include "base/parse_units.hpp"
#include "model/fields.hpp"

namespace analyzer {
namespace {

void object_to_findings(const RunResult& run, Severity least, Strings& objections) {
  const auto count = std::ranges::count_if(
      run.findings, [&](const Finding& each) { return each.severity >= least; });
  if (count == 0) return;
  objections.push_back(fmt::format("--fail-on={}: {} has {} of that severity or worse",
                                   name_of(least), run.label, count_with_noun(count, "finding")));
}

void object_to_new_findings(const RunResult& run, Severity least, Strings& objections) {
  for (const Row& each : rows_of(*find_named(run.reports, "finding_changes"))) {
    const std::string_view change = each.text("change");
    if ((change != "new" && change != "worse") || severity_named(each.text("severity")) < least)
      continue;
    objections.push_back(fmt::format("--fail-on={}: the finding {} is {}", name_of(least),
                                     each.text("kind"), change));
  }
}

void object_to_slowdowns(const Result& result, double slowdown, Strings& objections) {
  const RunResult& run = result.runs.front();
  const std::string flag = fmt::format("--fail-on={:g}%", slowdown * 100);
  // A run that died early takes less time, and must not pass for that.
  if (run.info.outcome == Outcome::failed && result.base->info.outcome != Outcome::failed) {
    objections.push_back(flag + ": the new run failed");
  }
  if (!run.info.complete && result.base->info.complete)
    objections.push_back(flag + ": the new input is incomplete");
  for (const Row& each : rows_of(*find_named(run.reports, "run_changes"))) {
    const double base_ns = each.number("base"), new_ns = each.number("new");
    if (each.text("verdict") != "slower" || new_ns - base_ns < base_ns * slowdown) continue;
    objections.push_back(fmt::format("{}: the {} time grew from {} to {}", flag,
                                     each.text("figure") == "wall_ns" ? "wall" : "task",
                                     human_duration(base_ns), human_duration(new_ns)));
  }
  Strings slower;
  for (const Row& each : rows_of(*find_named(run.reports, "changes"))) {
    const double base_ns = each.number("base_total_ns");
    if (each.text("verdict") == "slower" &&
        each.number("new_total_ns") - base_ns >= base_ns * slowdown) {
      slower.emplace_back(each.text("group"));
    }
  }
  if (slower.empty()) return;
  objections.push_back(fmt::format(
      "{}: {}{} got slower", flag, slower.front(),
      slower.size() > 1 ? " and " + count_with_noun(std::ssize(slower) - 1, "more group") : ""));
}

}  // namespace

Gate Gate::of(const Strings& values) {
  Gate gate;
  for (const std::string& value : values) {
    if (const auto severity = severity_named(value); severity > Severity::info) {
      gate.severity = severity;
    } else if (const auto share = percentage_of(value)) {
      gate.slowdown = share;
    } else {
      throw UsageError("--fail-on: '" + value +
                       "' is not warning, critical or a percentage such as 10%");
    }
  }
  return gate;
}

Strings Gate::objections(const Result& result) const {
  Strings found;
  for (const RunResult& run : result.runs) {
    if (severity)
      (result.base ? object_to_new_findings : object_to_findings)(run, *severity, found);
  }
  if (slowdown && result.base) object_to_slowdowns(result, *slowdown, found);
  return found;
}

Strings Gate::objections(const FleetReport& report) const {
  const auto count_in = [&](std::string_view name, auto test) {
    return std::ranges::count_if(rows_of(*find_named(report.tables, name)), test);
  };
  const auto is_severe = [&](const Row& run) {
    return severity_named(run.text("severity")) >= severity;
  };
  const auto is_slower = [&](const Row& job) { return job.number("change") >= slowdown; };
  Strings found;
  if (const auto runs = severity ? count_in("runs", is_severe) : 0) {
    found.push_back(fmt::format("--fail-on={}: {} had a finding of that severity or worse",
                                name_of(*severity), count_with_noun(runs, "run")));
  }
  if (const auto jobs = slowdown ? count_in("trends", is_slower) : 0) {
    found.push_back(fmt::format("--fail-on={:g}%: {} got that much slower", *slowdown * 100,
                                count_with_noun(jobs, "job")));
  }
  return found;
}

}  // namespace analyzer
