// Builds a run by hand, for the tests of reports and rules.
#pragma once

#include <cmath>

#include "engine/run_reports.hpp"
#include "support/tables.hpp"

namespace analyzer {

struct Model {
  Name name(std::string_view text) { return run.names.intern(text); }

  void task(std::string_view group, std::optional<std::int64_t> duration_ns, Event event = {}) {
    if (event.kind == no_name) event.kind = name("task");
    event.group = name(group);
    event.duration_ns = duration_ns;
    run.events.add(event);
  }

  Group& group(std::string_view own, std::string_view kind, Name parent = no_name) {
    return run.groups[name(own)] = {.name = name(own), .kind = name(kind), .parent = parent};
  }

  std::string report(const std::string& report_name, std::string_view columns) const {
    return cells_of(build_common_reports(run, {report_name}, options).reports.at(0),
                    split(columns, ' '));
  }

  // Adds a task that has a start and a resource.
  void timed(std::string_view group, double start_s, double duration_s,
             std::string_view resource = "r", Event event = {}) {
    event.start_ns = ns(start_s);
    event.resource = name(resource);
    task(group, ns(duration_s), event);
  }

  // Sets a metric of the last event.
  void measure(const std::string& metric, const std::string& unit, double value) {
    if (!run.find_metric(metric)) run.metrics.push_back({metric, unit, "", Type::real});
    run.events.set_measure(*run.find_metric(metric), value);
  }

  // Adds a resource that the run holds until `end_s`, and ends the run then.
  void hold(std::string_view resource, std::int64_t slots, double end_s) {
    run.resources[name(resource)] = {
        .name = name(resource), .slots = slots, .start_ns = 0, .end_ns = ns(end_s)};
    run.info.start_ns = 0;
    run.info.end_ns = ns(end_s);
  }

  static std::int64_t ns(double seconds) { return std::llround(seconds * 1e9); }

  Run run;
  ReportOptions options{.slowest_rows = 2};
};

}  // namespace analyzer
