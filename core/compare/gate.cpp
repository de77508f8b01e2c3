#include "compare/gate.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/human_units.hpp"
#include "base/parse_units.hpp"

namespace analyzer {
namespace {

void check_findings(const RunResult& run, Severity threshold, Strings& failures) {
  const auto count = std::ranges::count_if(
      run.findings, [&](const Finding& each) { return each.severity >= threshold; });
  if (count == 0) return;
  failures.push_back(fmt::format("--fail-on={}: {} has {} of that severity or worse",
                                 name_of(threshold), run.label, count_with_noun(count, "finding")));
}

void check_new_findings(const RunResult& run, Severity threshold, Strings& failures) {
  for (const Row& each : find_named(run.reports, "finding_changes")->rows()) {
    const std::string_view change = each.text("change");
    if ((change != "new" && change != "worse") || severity_named(each.text("severity")) < threshold)
      continue;
    failures.push_back(fmt::format("--fail-on={}: the finding {} is {}", name_of(threshold),
                                   each.text("kind"), change));
  }
}

void check_slowdowns(const Result& result, double slowdown, Strings& failures) {
  const RunResult& run = result.runs.front();
  const std::string flag = fmt::format("--fail-on={:g}%", slowdown * 100);
  // A run that died early takes less time, but must not pass because of that.
  if (run.info.outcome == Outcome::failed && result.base->info.outcome != Outcome::failed) {
    failures.push_back(flag + ": the new run failed");
  }
  if (!run.info.complete && result.base->info.complete)
    failures.push_back(flag + ": the new input is incomplete");
  for (const Row& each : find_named(run.reports, "run_changes")->rows()) {
    const double base_ns = each.number("base"), new_ns = each.number("new");
    if (each.text("verdict") != "slower" || new_ns - base_ns < base_ns * slowdown) continue;
    failures.push_back(fmt::format("{}: the {} time grew from {} to {}", flag,
                                   each.text("figure") == "wall_ns" ? "wall" : "task",
                                   human_duration(base_ns), human_duration(new_ns)));
  }
  Strings slower;
  for (const Row& each : find_named(run.reports, "changes")->rows()) {
    const double base_ns = each.number("base_total_ns");
    if (each.text("verdict") == "slower" &&
        each.number("new_total_ns") - base_ns >= base_ns * slowdown) {
      slower.emplace_back(each.text("group"));
    }
  }
  if (slower.empty()) return;
  failures.push_back(fmt::format(
      "{}: {}{} got slower", flag, slower.front(),
      slower.size() > 1 ? " and " + count_with_noun(std::ssize(slower) - 1, "more group") : ""));
}

void check_fleet(const Gate& gate, const Result& result, Strings& failures) {
  const auto count_in = [&](std::string_view name, auto test) {
    return std::ranges::count_if(find_named(result.tables, name)->rows(), test);
  };
  const auto is_severe = [&](const Row& run) {
    return severity_named(run.text("severity")) >= gate.severity;
  };
  const auto is_slower = [&](const Row& job) { return job.number("change") >= gate.slowdown; };
  if (const auto runs = gate.severity ? count_in("runs", is_severe) : 0) {
    failures.push_back(fmt::format("--fail-on={}: {} had a finding of that severity or worse",
                                   name_of(*gate.severity), count_with_noun(runs, "run")));
  }
  if (const auto jobs = gate.slowdown ? count_in("trends", is_slower) : 0) {
    failures.push_back(fmt::format("--fail-on={:g}%: {} got that much slower", *gate.slowdown * 100,
                                   count_with_noun(jobs, "job")));
  }
}

}  // namespace

Gate Gate::of(const Strings& values) {
  Gate gate;
  for (const std::string& value : values) {
    if (const auto severity = severity_named(value); severity > Severity::info) {
      gate.severity = severity;
    } else if (const auto share = parse_percentage(value)) {
      gate.slowdown = share;
    } else {
      throw UsageError("--fail-on: '" + value +
                       "' is not warning, critical or a percentage such as 10%");
    }
  }
  return gate;
}

Strings Gate::failures(const Result& result) const {
  Strings found;
  if (result.is_fleet()) check_fleet(*this, result, found);
  for (const RunResult& run : result.runs) {
    if (severity) (result.base ? check_new_findings : check_findings)(run, *severity, found);
  }
  if (slowdown && result.base) check_slowdowns(result, *slowdown, found);
  return found;
}

}  // namespace analyzer
