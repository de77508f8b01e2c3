#include <algorithm>
#include <unordered_map>

#include "reports/run_analysis.hpp"

namespace analyzer {
namespace {

struct Interval {
  std::int64_t start_ns;
  std::int64_t duration_ns;
};

struct Load {
  Name name = no_name;
  EventCounter counter;
  EventTotals tasks{0, 0, 0, 0};
  std::vector<std::int64_t> durations_ns;
  std::vector<Interval> intervals;  // without repeats
  Int128 occupied_ns = 0;           // likewise
};

std::vector<Load> loads_of(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::unordered_map<Name, Load> by_name;
  for (const auto& [name, resource] : run.resources) by_name[name];
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (event.resource == no_name) continue;
    Load& load = by_name[event.resource];
    if (!analysis.is_task(event)) continue;
    load.counter.add(event);
    if (!event.duration_ns) continue;
    load.durations_ns.push_back(*event.duration_ns);
    if (event.repeat) continue;
    load.occupied_ns += *event.duration_ns;
    if (event.start_ns) load.intervals.push_back({*event.start_ns, *event.duration_ns});
  }
  std::vector<Load> loads;
  for (auto& [name, load] : by_name) {
    load.name = name;
    load.tasks.add(load.counter.tally());
    if (load.tasks.count != 0 && load.durations_ns.empty()) load.tasks.total_ns.reset();
    loads.push_back(std::move(load));
  }
  std::ranges::sort(loads, [&](const Load& a, const Load& b) {
    return costlier(run.names, a.tasks.total_ns, a.name, b.tasks.total_ns, b.name);
  });
  return loads;
}

// The time during which at least one task ran.
OptionalInt128 busy_ns(Load& load) {
  if (load.intervals.empty()) return load.tasks.count == 0 ? OptionalInt128(0) : std::nullopt;
  std::ranges::sort(load.intervals, {}, &Interval::start_ns);
  Int128 busy = 0;
  Int128 covered_to = load.intervals.front().start_ns;
  for (const auto& [start, duration] : load.intervals) {
    const Int128 end = std::max(Int128{start} + duration, covered_to);
    busy += end - std::max<Int128>(start, covered_to);
    covered_to = end;
  }
  return busy;
}

OptionalInt128 lifetime_ns(const Resource& resource) {
  if (!resource.start_ns || !resource.end_ns) return std::nullopt;
  return Int128{*resource.end_ns} - *resource.start_ns;
}

OptionalInt128 slot_ns(const Resource& resource) {
  const OptionalInt128 length_ns = lifetime_ns(resource);
  return resource.slots && length_ns ? OptionalInt128(*length_ns * *resource.slots) : std::nullopt;
}

}  // namespace

Table resources_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  TableBuilder table = start_report("resources");
  for (Load& load : loads_of(analysis)) {
    const Resource& resource = run.resource(load.name);
    Value median;
    Value max;
    if (!load.durations_ns.empty()) {
      const auto found = percentiles(std::span(load.durations_ns), {50, 100});
      median = found[0];
      max = found[1];
    }
    table.add({run.names.value(load.name), run.names.value(resource.kind),
               run.names.value(resource.parent), or_null(resource.slots),
               analysis.cell(load.tasks.count), analysis.cell(load.tasks.failed),
               analysis.cell(load.tasks.start_ns), analysis.cell(load.tasks.span_ns()),
               analysis.cell(load.tasks.total_ns), analysis.cell(busy_ns(load)),
               ratio(load.occupied_ns, slot_ns(resource)), median, max,
               text_or_null(resource.label), or_null(resource.start_ns),
               analysis.cell(lifetime_ns(resource)), run.names.value(resource.from),
               run.names.value(resource.to)});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
