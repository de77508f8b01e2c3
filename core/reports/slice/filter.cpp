#include "reports/slice/filter.hpp"

#include "reports/slice/condition.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

// The groups and resources that stay, by name.
struct Kept {
  std::vector<bool> groups, resources;
};

void keep_group(const Run& run, Name group, Kept& kept) {
  run.nearest_group(group, [&](Name each) {
    if (kept.groups[each]) return true;
    kept.groups[each] = true;
    return false;
  });
}

// False if some do not stay.
bool keep_totals(const Run& run, const std::vector<EventTest>& tests, Kept& kept) {
  const bool by_group = std::ranges::all_of(tests, &EventTest::goes_by_group);
  bool all_stay = true;
  for (const auto& [name, group] : run.groups) {
    if (!group.totals) continue;
    if (!by_group && group.has_task_totals()) {
      throw std::runtime_error(
          "--where: the input has only each group's totals, so test `group` or `label`");
    }
    const Event stand_in{.group = name};
    const bool stays = by_group && std::ranges::all_of(tests, [&](const EventTest& test) {
                         return test.passes(stand_in, 0);
                       });
    if (stays) keep_group(run, name, kept);
    all_stay = all_stay && stays;
  }
  return all_stay;
}

// A plan is of no use in part, so it stays whole with its query.
void keep_operators(const Run& run, Kept& kept) {
  for (const auto& [name, group] : run.groups) {
    if (!run.is_operator(group)) continue;
    const Name query = run.query_of(group);
    if (query == no_name || kept.groups[query]) kept.groups[name] = true;
  }
}

// The slice lasts from its first event to its last, and holds its resources no longer.
void narrow_extent(Run& run) {
  const bool has_one_clock = run.info.clock != Clock::per_resource;
  std::unordered_map<Name, EventCounter> by_clock;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    by_clock[has_one_clock ? no_name : event.resource].add(event);
  }
  RunInfo& info = run.info;
  info.start_ns = info.end_ns = info.wall_ns = std::nullopt;
  for (const auto& [clock, events] : by_clock) {
    const auto span = period_of(events.tally());
    if (!span || has_one_clock) continue;
    info.start_ns = std::min(info.start_ns.value_or(INT64_MAX), span->start_ns);
    info.wall_ns = std::max(info.wall_ns.value_or(0), span->length_ns());
  }
  for (auto& [name, resource] : run.resources) {
    const auto span = period_of(by_clock[has_one_clock ? no_name : name].tally());
    if (!span || !resource.start_ns || !resource.end_ns) continue;
    const Period held = span->within({*resource.start_ns, *resource.end_ns});
    resource.start_ns = held.start_ns;
    resource.end_ns = std::max(held.start_ns, held.end_ns);
  }
}

void drop_others(Run& run, const Kept& kept) {
  std::erase_if(run.groups, [&](const auto& each) { return !kept.groups[each.first]; });
  std::erase_if(run.resources, [&](const auto& each) { return !kept.resources[each.first]; });
  run.measures.clear();
  std::erase_if(run.own_findings, [&](const Finding& each) {
    const auto stays = [&](const std::optional<std::string>& text, const std::vector<bool>& names) {
      const Name name = text ? run.names.find(*text) : no_name;
      return name != no_name && names[name];
    };
    return !stays(each.group, kept.groups) && !stays(each.resource, kept.resources);
  });
  // What was left out would pass for a gap.
  run.waived_rules.emplace_back("idle");
}

}  // namespace

void keep_matching(Run& run, const std::vector<Condition>& conditions) {
  std::vector<EventTest> tests;
  for (const Condition& condition : conditions) tests.emplace_back(run, condition);
  Kept kept{std::vector<bool>(run.names.size()), std::vector<bool>(run.names.size())};
  const bool all_totals_stay = keep_totals(run, tests, kept);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < run.events.size(); ++row) {
    const Event event = run.events[row];
    if (!std::ranges::all_of(tests, [&](const EventTest& test) { return test.passes(event, row); }))
      continue;
    rows.push_back(row);
    keep_group(run, event.group, kept);
    kept.resources[event.resource] = true;
  }
  if (rows.size() == run.events.size() && all_totals_stay) return;
  keep_operators(run, kept);
  for (const auto& [name, resource] : run.resources) {
    if (kept.resources[name]) kept.resources[resource.parent] = true;
  }
  run.events = run.events.selected(rows);
  drop_others(run, kept);
  narrow_extent(run);
}

}  // namespace analyzer
