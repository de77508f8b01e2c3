// The groups that hold no tasks themselves. A kind whose groups hold tasks further down (queries,
// invocations) is measured by those tasks. Any other (annotators, transfers) is measured by its
// own events or totals. Either way, the rows of one kind never share any time.
#include <algorithm>
#include <map>
#include <set>

#include "reports/price.hpp"

namespace analyzer {
namespace {

struct Line {
  Name name = no_name;
  Name kind = no_name;
  EventCounter events;
  EventTotals own;
  EventTotals tasks_below{0, 0, 0, 0};
};

using Lines = std::map<Name, Line>;

Lines other_groups(const RunAnalysis& analysis) {
  const Run& run = analysis.run;
  std::vector<bool> holds_tasks(run.names.size());
  // A stage that ran no task is still a stage, and so belongs to `groups` or nowhere.
  std::set<Name> task_kinds;
  for (const TaskGroup& group : analysis.task_groups()) {
    holds_tasks[group.name] = true;
    task_kinds.insert(run.group(group.name).kind);
  }
  task_kinds.erase(no_name);

  Lines lines;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    if (analysis.is_task(row)) continue;
    const Event event = run.events[row];
    if (event.group == no_name || holds_tasks[event.group]) continue;
    if (run.info.slice.group_by && run.group(event.group).is_dissolved) continue;
    lines.try_emplace(event.group, Line{event.group, event.kind}).first->second.events.add(event);
  }
  for (auto& [name, line] : lines) line.own = line.events.tally();
  for (const auto& [name, group] : run.groups) {
    // Operators' times overlap, so they have a report of their own, with no shares.
    if (holds_tasks[name] || group.is_dissolved || run.is_operator(group)) continue;
    Line& line = lines.try_emplace(name, Line{name}).first->second;
    if (group.kind != no_name) line.kind = group.kind;
    if (group.totals && !line.own.count) line.own = tally_of(*group.totals);
  }
  std::erase_if(lines, [&](const auto& line) { return task_kinds.contains(line.second.kind); });
  return lines;
}

// Gives each task to its nearest ancestor of each kind, and returns the kinds that got any.
std::set<Name> roll_up_tasks(const RunAnalysis& analysis, Lines& lines) {
  const Run& run = analysis.run;
  std::set<Name> kinds_with_tasks;
  for (const TaskGroup& group : analysis.task_groups()) {
    std::set<Name> served;
    run.nearest_group(run.group(group.name).parent, [&](Name above) {
      const auto line = lines.find(above);
      if (line != lines.end() && served.insert(line->second.kind).second) {
        line->second.tasks_below.add(group.tally);
      }
      return false;
    });
    kinds_with_tasks.merge(served);
  }
  return kinds_with_tasks;
}

}  // namespace

Table breakdown_report(RunAnalysis& analysis) {
  const Run& run = analysis.run;
  Lines lines = other_groups(analysis);
  const std::set<Name> kinds_with_tasks = roll_up_tasks(analysis, lines);
  const auto shown = [&](const Line& line) -> const EventTotals& {
    return kinds_with_tasks.contains(line.kind) ? line.tasks_below : line.own;
  };
  const auto core_ns = [&](const Line& line) {
    const bool is_known = kinds_with_tasks.contains(line.kind) && analysis.all_tasks().core_ns;
    return is_known ? line.tasks_below.core_ns : std::nullopt;
  };
  const auto weight = [&](const Line& line) {
    return core_ns(line) ? core_ns(line) : shown(line).total_ns;
  };

  std::map<Name, EventTotals> wholes;
  std::vector<const Line*> order;
  for (const auto& [name, line] : lines) {
    wholes[line.kind].add(line.own);
    order.push_back(&line);
  }
  for (const Name kind : kinds_with_tasks) wholes[kind] = analysis.all_tasks();
  std::ranges::sort(order, [&](const Line* a, const Line* b) {
    if (a->kind != b->kind) return run.names.value(a->kind) < run.names.value(b->kind);
    return costlier(run.names, weight(*a), a->name, weight(*b), b->name);
  });

  TableBuilder table = start_report("breakdown", analysis.options.price);
  for (const Line* line : order) {
    const EventTotals& tally = shown(*line);
    table.add(
        {run.names.value(line->kind), run.names.value(line->name), run.group_label(line->name),
         run.names.value(run.group(line->name).parent), analysis.cell(tally.count),
         analysis.cell(tally.span_ns()), analysis.cell(tally.total_ns),
         ratio(tally.total_ns, wholes[line->kind].total_ns), analysis.cell(core_ns(*line))},
        price_of(analysis.options, core_ns(*line)));
  }
  return std::move(table).finish();
}

}  // namespace analyzer
