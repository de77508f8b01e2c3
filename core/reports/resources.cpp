// The report `resources`, which shows how much work each resource did and how busy it was.
#include <algorithm>

#include "reports/timeline.hpp"

namespace analyzer {
namespace {

struct ResourceUsage {
  Name name = no_name;
  EventCounter counter;
  EventTotals tasks{0, 0, 0, 0};
  std::vector<std::int64_t> durations_ns;
  PeriodUnion busy;
  Int128 occupied_ns = 0;  // without repeats
};

std::vector<ResourceUsage> usage_by_resource(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::vector<ResourceUsage> usages;
  std::vector<std::uint32_t> numbers(run.names.size());  // by name: 1 + the index of its usage
  const auto usage_of = [&](Name name) -> ResourceUsage& {
    if (numbers[name] == 0) {
      usages.emplace_back().name = name;
      numbers[name] = static_cast<std::uint32_t>(usages.size());
    }
    return usages[numbers[name] - 1];
  };
  for (const auto& [name, resource] : run.resources) usage_of(name);
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (event.resource == no_name) continue;
    ResourceUsage& usage = usage_of(event.resource);
    if (!analysis.is_task(event)) continue;
    usage.counter.add(event);
    if (!event.duration_ns) continue;
    usage.durations_ns.push_back(*event.duration_ns);
    if (event.repeat) continue;
    usage.occupied_ns += *event.duration_ns;
    if (const auto period = period_of(event)) usage.busy.add(*period);
  }
  for (ResourceUsage& usage : usages) {
    usage.tasks.add(usage.counter.totals());
    if (usage.tasks.count != 0 && usage.durations_ns.empty()) usage.tasks.total_ns.reset();
  }
  std::ranges::sort(usages, [&](const ResourceUsage& a, const ResourceUsage& b) {
    return costlier(run.names, a.tasks.total_ns, a.name, b.tasks.total_ns, b.name);
  });
  return usages;
}

// Returns the time during which at least one task ran.
OptionalInt128 busy_ns(ResourceUsage& usage) {
  const std::vector<Period> periods = std::move(usage.busy).finish();
  if (periods.empty() && usage.tasks.count != 0) return std::nullopt;
  Int128 busy = 0;
  for (const Period& period : periods) busy += period.length_ns();
  return busy;
}

OptionalInt128 slot_ns(const Resource& resource) {
  const OptionalInt128 length_ns = lifetime_ns(resource);
  return resource.slots && length_ns ? OptionalInt128(*length_ns * *resource.slots) : std::nullopt;
}

}  // namespace

Table resources_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  TableBuilder table = start_report("resources");
  for (ResourceUsage& usage : usage_by_resource(analysis)) {
    const Resource& resource = run.resource(usage.name);
    Value median, max;
    if (!usage.durations_ns.empty()) {
      const auto found = percentiles(std::span(usage.durations_ns), {50, 100});
      median = found[0];
      max = found[1];
    }
    table.add({run.names.value(usage.name), run.names.value(resource.kind),
               run.names.value(resource.parent), or_null(resource.slots),
               analysis.cell(usage.tasks.count), analysis.cell(usage.tasks.failed),
               analysis.cell(usage.tasks.start_ns), analysis.cell(usage.tasks.span_ns()),
               analysis.cell(usage.tasks.total_ns), analysis.cell(busy_ns(usage)),
               ratio(usage.occupied_ns, slot_ns(resource)), median, max,
               text_or_null(resource.label), or_null(resource.start_ns),
               analysis.cell(lifetime_ns(resource)), run.names.value(resource.from),
               run.names.value(resource.to)});
  }
  return std::move(table).finish();
}

}  // namespace analyzer
