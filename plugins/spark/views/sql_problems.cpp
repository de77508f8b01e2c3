// The views of the plan features that may prevent a query from running on the GPU.
#include <algorithm>
#include <array>

#include <analyzer/unicode.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/application/profile.hpp"
#include "spark/java.hpp"
#include "spark/text.hpp"
#include "spark/views/data_sources.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;

// The profiler's patterns must match a whole description, and Java's '.' stops at a line end.
bool is_one_line(std::string_view text) {
  constexpr std::array line_ends{"\n", "\r", "\u0085", "\u2028", "\u2029"};
  return !contains_any(text, line_ends);
}

bool is_dataset_or_rdd(const PlanElement& node) {
  constexpr std::array names{"ExistingRDD",
                             "SerializeFromObject",
                             "DeserializeToObject",
                             "MapPartitions",
                             "MapElements",
                             "AppendColumns",
                             "AppendColumnsWithObject",
                             "MapGroups",
                             "FlatMapGroupsInR",
                             "FlatMapGroupsInRWithArrow",
                             "CoGroup"};
  const std::string_view name = java::trimmed(node.name);
  const std::string& description = node.description;
  return name.starts_with("Scan ExistingRDD") || is_one_of(name, names) ||
         ((contains(description, "$Lambda$") || description.ends_with(".apply")) &&
          is_one_line(description));
}

bool has_dataset_or_rdd(const Plan& plan) {
  return std::ranges::any_of(plan.order(), [&](NodeId id) { return is_dataset_or_rdd(plan[id]); });
}

// `field` has the form "name:type". Spark may have truncated the schema with "...".
bool is_nested_complex(std::string_view field) {
  constexpr std::array complex_types{"array<", "map<", "struct<"};
  std::string_view type = text_after(field, ":").value_or("");
  type = type.substr(0, type.find("..."));
  return starts_with_any(type, complex_types) &&
         contains_any(*text_after(type, "<"), complex_types);
}

bool has_nested_complex_type(const DataSource& source) {
  const std::string_view schema = source.schema;
  std::int64_t depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < schema.size(); ++i) {
    if (schema[i] == '<' || schema[i] == '(') ++depth;
    if (schema[i] == '>' || schema[i] == ')') --depth;
    if (schema[i] != ',' || depth != 0) continue;
    if (is_nested_complex(schema.substr(start, i - start))) return true;
    start = i + 1;
  }
  return is_nested_complex(schema.substr(start));
}

void add_expression_problems(std::string_view description, std::vector<std::string>& problems) {
  const auto add = [&](const std::string& problem) {
    if (!is_one_of(problem, problems) && is_one_line(description)) problems.push_back(problem);
  };
  if (contains(description, "UDF")) add("UDF");
  // In the order of the profiler's hash table.
  for (const std::string name : {"minute", "hour", "current_timestamp", "to_timestamp", "second"}) {
    if (contains(text_after(description, name + "(").value_or(""), ")")) {
      add("TIMEZONE " + name + "()");
    }
  }
}

Text potential_problems(const Plan& plan) {
  std::vector<std::string> problems;
  if (!has_dataset_or_rdd(plan)) {
    for (const NodeId id : plan.order()) add_expression_problems(plan[id].description, problems);
  }
  if (std::ranges::any_of(data_sources_of(plan), has_nested_complex_type)) {
    problems.emplace_back("NESTED COMPLEX TYPE");
  }
  return problems.empty() ? std::nullopt : Text(fmt::to_string(fmt::join(problems, ":")));
}

}  // namespace

void unsupported_sql_plan(Applications apps, Sheet& sheet) {
  constexpr std::size_t description_units = 100;
  sheet.start({app_index(), integer("sqlID"), integer("nodeID"), text("nodeName"),
               text("nodeDescription"), text("reason")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      for (NodeId node_id = 0; node_id < execution.plan.nodes().size(); ++node_id) {
        const PlanElement& node = execution.plan[node_id];
        if (!is_dataset_or_rdd(node)) continue;
        sheet.add(
            {app.index, id, node_id, node.name,
             java::trimmed(analyzer::unicode::utf16_prefix(node.description, description_units)),
             "Contains Dataset or RDD"});
      }
    }
  }
}

void sql_duration_and_cpu_percent(Applications apps, Sheet& sheet) {
  sheet.start({app_index(),
               {.name = "App ID", .swapped_in_log = true},
               integer("RootSqlID"),
               integer("sqlID"),
               ms("SQL Duration"),
               flag("Contains Dataset or RDD Op"),
               ms("App Duration"),
               text("Potential Problems").null_as(Column::spelled),
               real("Executor CPU Time Percent", "%").null_as(Column::spelled)});
  for (const Application& app : apps) {
    const std::int64_t app_duration_ms = profiled_duration_ms(app).value_or(0);
    const std::map<Id, TaskTotals> totals = totals_by_execution(app);
    for (const auto& [id, execution] : app.executions) {
      if (!execution.started) continue;
      const auto own = totals.find(id);
      sheet.add({app.index, app.start.id, execution.root, id, execution.duration_ms(),
                 has_dataset_or_rdd(execution.plan), app_duration_ms,
                 potential_problems(execution.plan),
                 own == totals.end() ? sdk::Value() : sdk::Value(cpu_percent(own->second))});
    }
  }
}

}  // namespace spark::views
