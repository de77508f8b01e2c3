#include "spark/model/operators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/model/plan_traits.hpp"
#include "spark/text.hpp"

namespace spark {
namespace {

std::string source_of(const Execution& query, const PlanElement& element, const NodeKind& kind) {
  if (kind.role == "scan") return source_of_scan(element, query.scan_paths);
  return kind.role == "write" ? source_of_write(element) : "";
}

// Lists each node type in a cluster once, in data-flow order: "SortMergeJoin, Project, Filter".
std::string members_of(const Plan& plan, NodeId cluster) {
  std::vector<std::string_view> types;
  const std::vector<NodeId>& members = plan.nodes()[cluster].members;
  for (auto each = members.rbegin(); each != members.rend(); ++each) {
    if (!is_one_of(plan[*each].name, types)) types.emplace_back(plan[*each].name);
  }
  return label_of(fmt::format("{}", fmt::join(types, ", ")));
}

// Operator metrics are not additive: rows and bytes pass through many nodes, and timers overlap.
sdk::Metric node_metric(const sdk::Run& run, std::string_view name, std::string_view unit,
                        std::string_view description) {
  return run.metric({.name = name, .unit = unit, .description = description, .additive = false});
}

}  // namespace

Operators::RegisteredNames::RegisteredNames(const sdk::Run& run)
    : rows_in(node_metric(run, "rows_in", "count", "From all of an operator's inputs")),
      rows_out(node_metric(run, "rows_out", "count", "That an operator gives")),
      time(node_metric(run, "operator_time", "ns",
                       "By an operator's own timers, which overlap others'")),
      bytes(node_metric(run, "data_bytes", "bytes", "Of an operator's files, or of what it sends")),
      files(node_metric(run, "files", "count", "That an operator reads or writes")),
      memory_bytes(
          node_metric(run, "memory_bytes", "bytes", "Of what an operator sends, uncompressed")),
      partitions(node_metric(run, "partitions", "count", "Of a table, that an operator reads")),
      kind(run.name("operator")),
      role(run.name("role")),
      source(run.name("source")),
      selection(run.name("selection")),
      detail(run.name("detail")) {}

void Operators::add(const JobStart& job) {
  if (!job.execution) return;
  std::vector<Id>& stages = stages_[*job.execution];
  stages.insert(stages.end(), job.stage_ids.begin(), job.stage_ids.end());
  if (with_details_ && !job.tuning.empty()) tuning_[*job.execution] = job.tuning;
}

void Operators::add(const SqlExecutionEnd& end) {
  const Execution* query = find_in(app_.executions, end.execution);
  if (!query || !query->started || query->end_ms || !end.time_ms) return;
  const bool has_open_stage = std::ranges::any_of(stages_[end.execution], [&](Id stage) {
    const auto attempts = attempts_of(app_.stages, stage);
    return std::any_of(attempts.begin(), attempts.end(),
                       [](const auto& each) { return !each.second.completed; });
  });
  stages_.erase(end.execution);
  if (has_open_stage) {
    ended_early_.emplace(end.execution, *query);
  } else {
    describe(end.execution, *query);
  }
}

// Go backwards, so that a nested query, which has a greater id, claims its totals before its root.
void Operators::finish() {
  for (auto each = app_.executions.rbegin(); each != app_.executions.rend(); ++each) {
    if (const auto early = ended_early_.find(each->first); early != ended_early_.end()) {
      describe(each->first, early->second);
    } else if (!each->second.end_ms) {
      describe(each->first, each->second);
    }
  }
}

void Operators::describe(Id execution, const Execution& query) {
  if (query.plan.nodes().empty()) return;
  const std::vector<ElementMetrics> elements = totals_.take(query.plan);
  // The tree lists children first, which is the order in which the data flows.
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const ElementMetrics& stats = elements[i];
    if (stats.kind.activity.empty() || stats.stages.empty()) continue;
    const std::string source = source_of(query, query.plan.tree()[i], stats.kind);
    for (const StageAttemptId stage : stats.stages)
      groups_.labels.add(stage.stage, stats.kind, source);
  }
  if (!with_details_) return;
  describe_nodes(execution, query, elements);
  groups_.facts.add(query, elements);
}

std::vector<sdk::Attribute> Operators::attributes_of(Id execution, const Execution& query,
                                                     NodeId node,
                                                     const ElementMetrics& stats) const {
  std::vector<sdk::Attribute> attributes;
  const auto add = [&](sdk::Name key, std::string_view value) {
    if (!value.empty()) attributes.push_back({key, run_.name(value)});
  };
  const Plan& plan = query.plan;
  const PlanElement& element = plan[node];
  const std::string source = source_of(query, element, stats.kind);
  add(names_->role, stats.kind.role);
  add(names_->source, source);
  add(names_->detail, plan.nodes()[node].is_cluster ? members_of(plan, node) : detail_of(element));
  if (stats.kind.role == "scan" && !source.empty()) {
    add(names_->selection,
        selection_of(element, stats.bytes, stats.rows_in ? stats.rows_in : stats.rows_out));
  }
  if (stats.has_exclusive_timer) add(run_.name("timer"), "exclusive");
  for (const auto& [key, value] : traits_of(element, stats)) add(run_.name(key), value);
  // Advice on a join depends on the settings that its query ran with.
  const auto* tuning = stats.kind.role == "join" || stats.kind.role == "scan"
                           ? find_in(tuning_, execution)
                           : nullptr;
  if (tuning) {
    for (const auto& [setting, value] : *tuning) add(run_.name(setting), value);
  }
  return attributes;
}

void Operators::describe_nodes(Id execution, const Execution& query,
                               const std::vector<ElementMetrics>& elements) {
  if (!names_) names_.emplace(run_);
  const Plan& plan = query.plan;
  const std::vector<PlanNode>& nodes = plan.nodes();
  std::vector<sdk::Name> names, parents(nodes.size(), run_.name(query_name(execution)));
  for (NodeId node = 0; node < nodes.size(); ++node) {
    names.push_back(run_.name(fmt::format("node {} of query {}", node, execution)));
    for (const NodeId member : nodes[node].members) parents[member] = names.back();
  }
  for (NodeId node = 0; node < nodes.size(); ++node) {
    const ElementMetrics& stats = elements[nodes[node].element];
    // A cluster only groups nodes. The rows flow between its members.
    const bool has_rows = !nodes[node].is_cluster;
    std::vector<sdk::Name> inputs, stages;
    for (const std::size_t input : stats.inputs) {
      if (has_rows) inputs.push_back(names[*plan.node_of(input)]);
    }
    for (const StageAttemptId stage : stats.stages) stages.push_back(groups_.name_of(stage));
    run_.describe_group({.name = names[node],
                         .kind = names_->kind,
                         .label = name_or_none(run_, label_of(plan[node].name)),
                         .parent = parents[node],
                         .inputs = inputs,
                         .attributes = attributes_of(execution, query, node, stats),
                         .measures = {names_->rows_in(has_rows ? stats.rows_in : std::nullopt),
                                      names_->rows_out(stats.rows_out), names_->time(stats.time_ns),
                                      names_->bytes(stats.bytes), names_->files(stats.files),
                                      names_->memory_bytes(stats.memory_bytes),
                                      names_->partitions(stats.partitions)},
                         .runs_in = stages});
  }
  tuning_.erase(execution);
}

}  // namespace spark
