// The view that lists SQL executions without Delta Lake's internal queries, to align two runs.
#include <algorithm>
#include <array>

#include <analyzer/sdk/text.hpp>

#include "spark/text.hpp"
#include "spark/views/views.hpp"

namespace spark::views {
namespace {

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

void sql_ids_cleaned_for_alignment(Applications apps, Sheet& sheet) {
  sheet.start({column::app_index(), column::integer("sqlID")});
  for (const Application& app : apps) {
    for (const auto& [id, execution] : app.executions) {
      if (execution.started && !is_delta_internal(execution)) sheet.add({app.index, id});
    }
  }
}

}  // namespace spark::views
