// The common model, into which every plugin translates its format. The plugin interface's event.h
// and metric.h say what each member means.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/events.hpp"
#include "model/finding.hpp"
#include "model/live_run.hpp"
#include "model/names.hpp"
#include "model/run_info.hpp"
#include "model/well_known.hpp"

namespace analyzer {

struct Metric {
  std::string name;
  std::string unit;
  std::string description;
  Type type = Type::integer;
  bool part_of_time = false;
  bool additive = true;
};

struct Measure {
  MetricId metric;
  Value value;  // of the metric's type
};

struct Totals {
  bool of_tasks = false;
  std::optional<std::int64_t> count, failed, total_ns, core_ns, min_ns, median_ns, max_ns;
};

struct Group {
  Name name = no_name;
  Name kind = no_name;
  Name label = no_name;
  Name key = no_name;
  Name parent = no_name;
  Status status = Status::ok;
  std::optional<std::int64_t> submitted_ns, ended_ns;
  std::vector<Name> inputs;
  std::vector<std::pair<Name, Name>> attributes;
  std::vector<Measure> measures;
  std::optional<Totals> totals;
  std::vector<Name> runs_in;
  bool is_dissolved = false;  // --group-by has moved its tasks, or its descendants' tasks

  Name attribute(Name wanted) const;
  // Returns whether the input has only totals for this group's tasks, and no individual events.
  bool has_task_totals() const { return totals && totals->of_tasks; }
};

// Sums up the tasks that a group had before --group-by moved them. Operators still refer to it.
struct FormerGroup {
  std::int64_t total_ns = 0, core_ns = 0;
  std::optional<std::int64_t> start_ns, end_ns;
  std::vector<Name> new_groups;
};

struct Resource {
  Name name = no_name;
  Name kind = no_name;
  Name parent = no_name;
  Name from = no_name;
  Name to = no_name;
  std::optional<std::int64_t> slots, start_ns, end_ns;
  std::vector<Measure> measures;
  std::string label;
};

// What a run, or one piece of it, recorded. Names and metrics are those of the run.
struct Records {
  Events events;
  std::unordered_map<Name, Group> groups;        // only groups that the plugin described
  std::unordered_map<Name, Resource> resources;  // only resources that it described
  std::vector<Measure> measures;                 // measures of the run as a whole

  // A later description replaces an earlier one.
  void append(Records later);
};

struct Run : Records {
  RunInfo info;
  Names names;
  std::vector<Metric> metrics;
  std::vector<std::string> waived_rules;  // the kinds of finding that make no sense for the format
  std::vector<Finding> own_findings;      // the findings that the plugin added
  TextMap unavailable_reports;            // the reason for each report that this run cannot give
  std::unordered_map<Name, FormerGroup> former_groups;
  std::optional<RunState> stated_state;  // set if the plugin said whether the job has ended

  RunState state() const {
    return stated_state.value_or(info.outcome == Outcome::unknown ? RunState::unknown
                                                                  : RunState::ended);
  }
  std::optional<MetricId> find_metric(std::string_view name) const;
  // Finds a metric that the host understands. Both the name and the unit must match.
  std::optional<MetricId> known_metric(well_known::Metric metric) const;
  // Sorts by name, since the order of declaration may depend on thread timing.
  std::vector<MetricId> sorted_metrics() const;
  Value measure(std::size_t event, MetricId metric) const {
    return events.measure(event, metric, metrics[metric].type);
  }
  // These two return default values for a name that the plugin never described.
  const Group& group(Name name) const;
  const Resource& resource(Name name) const;
  // Returns the group itself or its nearest ancestor that passes the test, or no_name.
  template <class Test>
  Name nearest_group(Name name, Test passes) const {
    // The limit on steps ends the loop if the parents form a cycle.
    for (std::size_t steps = 0; name != no_name && steps <= groups.size(); ++steps) {
      if (passes(name)) return name;
      name = group(name).parent;
    }
    return no_name;
  }
  bool is_operator(const Group& group) const {
    return names.text(group.kind) == well_known::plan_operator;
  }
  bool is_phase(const Group& group) const { return names.text(group.kind) == well_known::phase; }
  // Returns the text of a group's attribute, or an empty string if the group lacks it.
  std::string_view attribute_text(const Group& group, std::string_view key) const {
    return names.text(group.attribute(names.find(key)));
  }
  // Returns the operator's nearest ancestor that is not an operator, or no_name.
  Name query_of(const Group& node) const {
    return nearest_group(node.parent, [&](Name each) { return group(each).kind != node.kind; });
  }
  Value group_label(Name name) const;
  Value group_key(Name name) const;
};

}  // namespace analyzer
