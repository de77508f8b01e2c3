#include "reports/slice/regroup.hpp"

#include <map>
#include <set>

#include "base/unicode.hpp"
#include "reports/slice/field.hpp"
#include "reports/timeline.hpp"

namespace analyzer {
namespace {

// The merged median is unknown, since it cannot be computed from the two medians.
Totals merged(const Totals& a, const Totals& b) {
  using Known = std::optional<std::int64_t>;
  const auto sum = [](Known one, Known other) {
    return one && other ? Known(clamp_to_int64(Int128{*one} + *other)) : Known();
  };
  return {true,
          sum(a.count, b.count),
          sum(a.failed, b.failed),
          sum(a.total_ns, b.total_ns),
          sum(a.core_ns, b.core_ns),
          std::min(a.min_ns, b.min_ns),
          std::nullopt,
          a.max_ns && b.max_ns ? std::max(a.max_ns, b.max_ns) : Known()};
}

class Regrouping {
 public:
  Regrouping(Run& run, const GroupingRule& rule)
      : run_(run), rule_(rule), field_(field_named(run, rule.key, "--group-by")) {}

  void apply() {
    move_tasks();
    move_totals();
    std::vector<Group> new_groups;
    for (const auto& [name, sources] : sources_) {
      if (name != no_name || run_.group(*sources.begin()).has_task_totals())
        new_groups.push_back(build_group(name, sources));
    }
    dissolve_old_groups();
    for (Group& group : new_groups) run_.groups[group.name] = std::move(group);
  }

 private:
  // An event keeps its group if the pattern does not match, and gets none if it lacks the key.
  Name new_group(const Event& event, std::size_t row) {
    const Value value = field_.of(event, row);
    if (!rule_.pattern) return is_null(value) ? no_name : run_.names.intern(value_as_text(value));
    const std::string found = rule_.pattern->find_in(value_as_text(value)).value_or("");
    // The pattern \C matches a single byte, so a capture can split a character.
    return found.empty() ? event.group : run_.names.intern(decode_utf8(found));
  }

  void move_tasks() {
    const Name task = run_.names.find(well_known::task);
    const auto cores = run_.known_metric(well_known::requested_cores);
    std::vector<Name> groups(run_.events.size());
    std::unordered_map<Name, EventCounter> former;
    for (std::size_t row = 0; row < groups.size(); ++row) {
      const Event event = run_.events[row];
      groups[row] = event.kind == task ? new_group(event, row) : event.group;
      if (event.kind != task) continue;
      former[event.group].add(event, metric_or(run_, row, cores, 1));
      sources_[groups[row]].insert(event.group);
    }
    run_.events.set_groups(groups);
    for (const auto& [name, tasks] : former) {
      const auto span = period_of(tasks.totals());
      FormerGroup& kept =
          run_.former_groups[name] = {clamp_to_int64(tasks.totals().total_ns.value_or(0)),
                                      clamp_to_int64(tasks.totals().core_ns.value_or(0))};
      if (span) std::tie(kept.start_ns, kept.end_ns) = std::pair(span->start_ns, span->end_ns);
    }
    for (const auto& [name, sources] : sources_) {
      for (const Name source : sources) run_.former_groups[source].new_groups.push_back(name);
    }
  }

  void move_totals() {
    for (const auto& [name, group] : run_.groups) {
      if (!group.has_task_totals() || run_.former_groups.contains(name)) continue;
      if (field_.owner != Field::Owner::group) {
        throw std::runtime_error(
            "--group-by: the input has only each group's totals, so use `group` or `label`");
      }
      sources_[new_group({.group = name}, 0)].insert(name);
    }
  }

  // The new group keeps the attributes that all its sources share, so that advice still fits.
  Group build_group(Name name, const std::set<Name>& sources) {
    const Group& first = run_.group(*sources.begin());
    Group group{.name = name, .kind = run_.names.intern(rule_.key), .attributes = first.attributes};
    // A new group that is named after an existing one, such as a query, keeps its label and key.
    if (const Group& same = run_.group(name); same.name != no_name) {
      group.label = same.label;
      group.key = same.key;
    }
    for (const Name each : sources) {
      const Group& source = run_.group(each);
      std::erase_if(group.attributes,
                    [&](const auto& own) { return source.attribute(own.first) != own.second; });
      if (!source.has_task_totals()) continue;
      group.totals = group.totals ? merged(*group.totals, *source.totals) : source.totals;
      group.measures.insert(group.measures.end(), source.measures.begin(), source.measures.end());
    }
    return group;
  }

  // The old groups and their parents stay described, since operators and findings name them.
  void dissolve_old_groups() {
    std::set<Name> emptied, kinds;
    for (const auto& [name, sources] : sources_) {
      for (const Name source : sources) {
        run_.nearest_group(source, [&](Name each) { return !emptied.insert(each).second; });
      }
    }
    for (const Name each : emptied) kinds.insert(run_.group(each).kind);
    kinds.erase(no_name);
    for (auto& [name, group] : run_.groups) {
      if (!emptied.contains(name) && !kinds.contains(group.kind)) continue;
      group.is_dissolved = true;
      group.totals.reset();
      group.measures.clear();
    }
  }

  Run& run_;
  const GroupingRule& rule_;
  Field field_;
  std::map<Name, std::set<Name>> sources_;  // the old groups of each new group
};

}  // namespace

void regroup(Run& run, const GroupingRule& rule) { Regrouping(run, rule).apply(); }

}  // namespace analyzer
