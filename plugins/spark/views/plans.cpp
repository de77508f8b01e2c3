// The views of the nodes in each execution's last plan, with their stages and metrics.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spark/text.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

using namespace column;

// Returns the stages that mention any of the node's accumulators.
std::set<Id> stages_of_node(const Application& app, const PlanElement& node) {
  std::set<Id> stages;
  for (const PlanMetric& metric : node.metrics) {
    const Accumulator* accumulator = app.accumulators.find(metric.accumulator);
    if (!accumulator) continue;
    for (const auto& [stage, updates] : accumulator->stages) stages.insert(stage);
  }
  return stages;
}

using NodesByStage = std::map<Id, std::string>;  // each text is "name(id),name(id)"

// Fills in the nodes of each stage in `lists`. A plan that runs in a loop keeps its accumulators,
// which then belong to thousands of other stages, and a large plan has thousands of stages of its
// own. So this walks whichever set of stages is the smaller.
void list_nodes(const Application& app, const Plan& plan, NodesByStage& lists) {
  for (const NodeId node : plan.order()) {
    std::set<Id> stages;
    const auto add_shared = [&](const auto& fewer, const auto& more) {
      for (const auto& each : fewer) {
        if (more.contains(each.first)) stages.insert(each.first);
      }
    };
    for (const PlanMetric& metric : plan[node].metrics) {
      const Accumulator* accumulator = app.accumulators.find(metric.accumulator);
      if (!accumulator) continue;
      const auto& tied = accumulator->stages;
      tied.size() < lists.size() ? add_shared(tied, lists) : add_shared(lists, tied);
    }
    for (const Id stage : stages) {
      std::string& list = lists[stage];
      list += fmt::format("{}{}({})", list.empty() ? "" : ",", plan[node].name, node);
    }
  }
}

std::map<Id, NodesByStage> nodes_by_execution(const Application& app) {
  std::map<Id, NodesByStage> all;
  for (const auto& [id, job] : app.jobs) {
    if (!job.execution) continue;
    for (const Id stage : job.stages) all[*job.execution].try_emplace(stage);
  }
  for (auto& [id, lists] : all) {
    if (const Execution* query = find_in(app.executions, id)) list_nodes(app, query->plan, lists);
  }
  return all;
}

struct StageOfQuery {
  std::int64_t app_index;
  Id execution, job;
  const Stage* stage;
  std::string nodes;
};

void add_stages_of_queries(const Application& app, std::vector<StageOfQuery>& rows) {
  const std::map<Id, NodesByStage> nodes = nodes_by_execution(app);
  for (const auto& [job_id, job] : app.jobs) {
    if (!job.execution) continue;
    for (const Id stage : std::set<Id>(job.stages.begin(), job.stages.end())) {
      for (const auto& [id, attempt] : attempts_of(app.stages, stage)) {
        rows.push_back(
            {app.index, *job.execution, job_id, &attempt, nodes.at(*job.execution).at(stage)});
      }
    }
  }
}

void add_node_metrics(const Application& app, Id execution, NodeId id, const PlanElement& node,
                      Sheet& sheet) {
  const std::string stage_ids = fmt::to_string(fmt::join(stages_of_node(app, node), ","));
  std::vector<PlanMetric> metrics = node.metrics;
  std::ranges::stable_sort(metrics, {}, &PlanMetric::accumulator);
  for (const PlanMetric& metric : metrics) {
    const auto figures = app.accumulators.in_execution(execution, metric.accumulator);
    if (!figures) continue;
    sheet.add({app.index, execution, id, node.name, metric.accumulator, metric.name, figures->min,
               figures->median, figures->max, sheet.cell_of(figures->total), metric.type,
               stage_ids});
  }
}

// Matches the regular expression Location:.*checkpoint.*.parquet
bool names_checkpoint_file(std::string_view line) {
  const std::string_view location = text_after(line, "Location:").value_or("");
  const std::string_view rest = text_after(location, "checkpoint").value_or("");
  return rest.find("parquet", 1) != std::string_view::npos;
}

bool is_delta_internal(const Execution& execution) {
  constexpr std::array log_marks{"/_delta_log", "Delta Table State", "Delta Table Checkpoint",
                                 "_databricks_internal"};
  const Plan& plan = execution.plan;
  const std::string& text = execution.plan_text;
  const bool alone = plan.nodes().size() == 1;
  bool has_cluster = false;
  bool has_local_scan = false;
  bool has_scan = false;
  for (NodeId node = 0; node < plan.nodes().size(); ++node) {
    const std::string& name = plan[node].name;
    if (alone && contains(name, "MergeIntoCommandEdge")) return true;
    has_cluster |= plan.nodes()[node].is_cluster;
    has_local_scan |= name == "LocalTableScan" || name == "LocalTableScan$";
    has_scan |= name.starts_with("Scan") || name.starts_with("NativeScan");
  }
  return (has_cluster && contains(text, "_delta_log")) ||
         (has_local_scan && (alone || contains(text, "stats_parsed.numRecords"))) ||
         (has_scan && (contains_any(text, log_marks) ||
                       std::ranges::any_of(sdk::split(text, '\n'), names_checkpoint_file)));
}

}  // namespace

void sql_to_stage_information(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("sqlID"), integer("jobID"), integer("stageId"),
               integer("stageAttemptId"), ms("Stage Duration").null_as(Column::spelled_in_log),
               text("SQL Nodes(IDs)")});
  std::vector<StageOfQuery> rows;
  for (const Application& app : apps) add_stages_of_queries(app, rows);
  // An unknown duration compares less than any other, so it comes last.
  std::ranges::stable_sort(rows, std::greater(),
                           [](const StageOfQuery& row) { return row.stage->duration_ms(); });
  for (const StageOfQuery& row : rows) {
    const StageAttemptId id = row.stage->info.id;
    sheet.add({row.app_index, row.execution, row.job, id.stage, id.attempt,
               row.stage->duration_ms(), row.nodes});
  }
}

void sql_plan_metrics(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("sqlID"), integer("nodeID"), text("nodeName"),
               integer("accumulatorId"), text("name"), integer("min"), integer("median"),
               integer("max"), integer("total"), text("metricType"), text("stageIds")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      for (NodeId node = 0; node < execution.plan.nodes().size(); ++node) {
        add_node_metrics(app, id, node, execution.plan[node], sheet);
      }
    }
  }
}

void wholestagecodegen_mapping(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("sqlID"), integer("nodeID"), text("SQL Node"),
               text("Child Node"), integer("Child NodeID")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      const Plan& plan = execution.plan;
      for (NodeId cluster = 0; cluster < plan.nodes().size(); ++cluster) {
        for (const NodeId member : plan.nodes()[cluster].members) {
          sheet.add({app.index, id, cluster, plan[cluster].name, plan[member].name, member});
        }
      }
    }
  }
}

void plan_descriptions(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("sqlID"), text("physicalPlanDescription")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      sheet.add({app.index, id, execution.plan_text});
    }
  }
}

// Lists the SQL executions without Delta Lake's internal queries, to align two runs.
void sql_ids_cleaned_for_alignment(Applications apps, Sheet& sheet) {
  sheet.start({app_index(), integer("sqlID")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      if (execution.started && !is_delta_internal(execution)) sheet.add({app.index, id});
    }
  }
}

}  // namespace spark::views
