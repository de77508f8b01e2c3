// Binds the JSON of the events about SQL executions and their plans.
#include <utility>

#include <analyzer/sdk/secrets.hpp>

#include "spark/log/accumulables.hpp"
#include "spark/log/bindings.hpp"
#include "spark/model/group_keys.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

// The stack for reading a nested plan. JSON members are stored in `current`.
struct OpenElements {
  PlanElement current;
  std::vector<PlanElement> ancestors;
};

std::vector<ScanPath> scan_paths_in(std::string_view plan_text) {
  constexpr std::string_view location = "\nLocation: ";
  std::vector<ScanPath> paths;
  for (std::size_t at = 0; (at = plan_text.find(location)) != std::string_view::npos;) {
    const std::string_view before = plan_text.substr(0, at);
    plan_text.remove_prefix(at + location.size());
    const std::size_t output = before.rfind("\nOutput");
    if (output == std::string_view::npos) continue;
    const std::string_view columns = text_after(before.substr(output), ": ").value_or("");
    paths.push_back({label_of(first_in_brackets(columns)), label_of(first_in_brackets(plan_text))});
  }
  return paths;
}

void bind_plan_metric(const Fields& json, PlanMetric& metric) {
  json.value("name",
             [&metric](const json::Value& name) { metric.name = current_metric_name(name.text); })
      .integer("accumulatorId", metric.accumulator, any_integer)
      .text("metricType", metric.type);
}

void bind_plan_element(const Fields& json, PlanElement& element) {
  json.text("nodeName", element.name)
      .text("simpleString", element.description)
      .list("metrics", element.metrics, bind_plan_metric);
  json["metadata"]
      .text("ReadSchema", element.read_schema)
      .text("Format", element.format)
      .text("Location", element.location)
      .text("PushedFilters", element.pushed_filters)
      .text("DataFilters", element.data_filters)
      .text("PartitionFilters", element.partition_filters)
      .text("PartitionCount", element.partition_count);
}

void bind_plan(json::Node& root, PlanTree& tree) {
  const auto open = std::make_shared<OpenElements>();
  json::Node& children = root["children"];
  json::Node& child = children.elements();
  child.alias("children", children);
  bind_plan_element(Fields(root), open->current);
  bind_plan_element(Fields(child), open->current);

  root.on_value([open](const json::Value&) { *open = {}; });
  root.on_end([open, &tree] { tree.push_back(std::move(open->current)); });
  child.on_value([open](const json::Value& value) {
    if (value.kind != json::Kind::object) throw BadField("children", "a list of objects");
    open->ancestors.push_back(std::exchange(open->current, {}));
  });
  child.on_end([open, &tree] {
    tree.push_back(std::exchange(open->current, std::move(open->ancestors.back())));
    open->ancestors.pop_back();
    open->current.children.push_back(tree.size() - 1);
  });
}

void bind_version(const Fields& json, SqlAdaptiveExecutionUpdate& event, const WantedFields& wanted,
                  bool with_plan) {
  json.integer("executionId", event.execution);
  if (with_plan) bind_plan(json.node()["sparkPlanInfo"], event.plan);
  if (wanted.plan_texts) json.text("physicalPlanDescription", event.plan_text);
}

}  // namespace

void bind(const Fields& json, SqlAdaptiveExecutionUpdate& event, const WantedFields& wanted) {
  bind_version(json, event, wanted, wanted.plan_updates);
}

void bind(const Fields& json, SqlExecutionStart& event, const WantedFields& wanted) {
  bind_version(json, event, wanted, wanted.plans);
  json.integer("rootExecutionId", event.root_execution)
      .pairs("modifiedConfigs", sdk::learn_secrets)
      .time("time", event.time_ms)
      .value("description", [&event, wanted](const json::Value& given) {
        event.label = label_of(given.text);
        if (wanted.descriptions) event.description = given.text;
      });
  if (!wanted.plan_hashes) return;
  json.value("physicalPlanDescription", [&event, wanted](const json::Value& given) {
    event.plan_hash = hash_plan(given.text);
    if (wanted.operator_totals) event.scan_paths = scan_paths_in(given.text);
    if (wanted.plan_texts) event.plan_text = given.text;
  });
}

void bind(const Fields& json, SqlExecutionEnd& event, const WantedFields& /*wanted*/) {
  json.integer("executionId", event.execution)
      .time("time", event.time_ms)
      .value("errorMessage",
             [&event](const json::Value& given) { event.error = std::string(given.text); });
}

void bind(const Fields& json, DriverAccumUpdates& event, const WantedFields& wanted) {
  if (!wanted.accumulables && !wanted.operator_totals) return;
  json.integer("executionId", event.execution)
      .list("accumUpdates", event.updates, [](const Fields& pair, std::vector<std::int64_t>& both) {
        pair.node().elements().on_value(
            [&both](const json::Value& value) { both.push_back(accumulator_value(value)); });
      });
}

}  // namespace spark
