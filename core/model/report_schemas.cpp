#include "model/report_schemas.hpp"

#include "base/strings.hpp"

namespace analyzer {
namespace {

Column text(const char* name) { return {name}; }
Column flag(const char* name) { return {name, Type::boolean}; }
Column count(const char* name) { return count_column(name); }
Column time(const char* name) { return time_column(name); }
Column share(const char* name) { return ratio_column(name); }
Column factor(const char* name) { return {name, Type::real, "times"}; }
Column hours(const char* name) { return {name, Type::real, "h"}; }
Column in_row_unit(const char* name) { return {name, Type::real, unit_of_row}; }

// clang-format off
const ReportSchemas common_schemas{
    {"overview", "The run as a whole",
     {text("plugin"), text("name"), flag("complete"), text("outcome"), text("cause"),
      time("start_ns"), time("wall_ns"), count("tasks"), count("failed"), count("groups"),
      count("resources"), text("resource_kind"), count("events"), time("total_ns"),
      time("core_ns"), time("cpu_ns"), {"parallelism", Type::real}, time("held_core_ns")},
     ReportSchema::priced},
    {"findings", "What cost time, how much, and what to change",
     {text("kind"), text("severity"), text("group"), text("label"), text("resource"),
      time("cost_ns"), share("share"), text("message"), text("advice"), text("evidence")},
     ReportSchema::priced},
    {"groups", "Task time and its spread, by group",
     {text("group"), text("key"), text("label"), count("count"), count("failed"), time("start_ns"),
      time("span_ns"), time("total_ns"), time("core_ns"), time("min_ns"), time("q1_ns"),
      time("median_ns"), time("q3_ns"), time("p95_ns"), time("p99_ns"), time("max_ns"),
      time("mean_ns"), time("stddev_ns")},
     ReportSchema::priced},
    {"breakdown", "Time by the groups that hold no tasks themselves",
     {text("kind"), text("group"), text("label"), text("parent"), count("count"), time("span_ns"),
      time("total_ns"), share("share"), time("core_ns")},
     ReportSchema::priced},
    {"operators", "The steps of each query's plan, with their rows and time",
     {text("query"), text("operator"), text("name"), text("source"), count("rows_in"),
      count("rows_out"), time("time_ns"), {"data_bytes", Type::integer, "bytes"}, count("files"),
      text("role"), text("stages"), text("inputs"), text("fused_into"), text("detail")},
     ReportSchema::often_empty},
    {"parts", "How the time of the run, each group and each resource divides",
     {text("scope"), text("kind"), text("name"), text("part"), time("time_ns"), share("share")},
     ReportSchema::often_empty},
    {"resources", "Task time by machine or worker",
     {text("resource"), text("kind"), text("parent"), count("slots"), count("count"),
      count("failed"), time("start_ns"), time("span_ns"), time("total_ns"), time("busy_ns"),
      share("utilization"), time("median_ns"), time("max_ns"), text("label"),
      time("lifetime_start_ns"), time("lifetime_ns"), text("link_from"), text("link_to")}},
    {"slowest", "The longest tasks",
     {text("name"), text("group"), text("resource"), time("start_ns"), time("duration_ns"),
      factor("times_median"), text("status")}},
    // A column for each of the run's attributes and metrics follows these.
    {"events", "Every event, with its metrics",
     {text("kind"), text("name"), text("group"), text("resource"), time("start_ns"),
      time("duration_ns"), text("status"), text("reason"), text("sync_id"), flag("repeat")}},
    {"metrics", "Each metric's total and spread",
     {text("metric"), text("scope"), text("kind"), text("unit"), count("count"),
      in_row_unit("total"), in_row_unit("min"), in_row_unit("median"), in_row_unit("p95"),
      in_row_unit("max"), in_row_unit("mean"), flag("part_of_time"), text("description")}},
    {"failures", "Failed events and the time lost in them, by reason",
     {text("reason"), count("count"), time("lost_ns"), text("example")}},
    {"critical_path", "The chain of groups and gaps that set the wall time",
     {text("kind"), text("group"), text("label"), time("start_ns"), time("duration_ns"),
      time("queue_ns"), time("work_ns"), share("share"), text("basis")},
     ReportSchema::needs_clock},
    {"scaling", "Wall time and slot-hours on other numbers of slots",
     {count("slots"), time("wall_ns"), hours("slot_hours"), share("utilization"),
      share("of_recorded_wall"), flag("as_run")},
     ReportSchema::priced | ReportSchema::needs_clock},
};

const ReportSchemas comparison_schemas{
    {"run_changes", "The two runs as wholes",
     {text("figure"), text("unit"), in_row_unit("base"), in_row_unit("new"), factor("ratio"),
      text("verdict")}},
    {"changes", "Task time by group, largest change first",
     {text("group"), time("base_total_ns"), time("new_total_ns"), factor("ratio"), text("verdict"),
      text("label"), text("base_group"), count("base_count"), count("new_count"),
      time("base_median_ns"), time("new_median_ns")}},
    {"finding_changes", "Findings that are new, worse, better or gone",
     {text("change"), text("kind"), text("severity"), text("base_severity"), text("group"),
      text("resource"), time("cost_ns"), share("share"), text("message"), text("advice")}},
    {"setting_changes", "Settings that differ", {text("setting"), text("base"), text("new")}},
};

const ReportSchemas fleet_schemas{
    {"runs", "Every run",
     {text("run"), text("plugin"), text("name"), text("job"), text("outcome"), flag("complete"),
      time("start_ns"), time("wall_ns"), count("tasks"), count("failed"), hours("slot_hours"),
      hours("lost_slot_hours"), text("finding"), text("severity"), text("cause"),
      count("warnings"), text("warning")},
     ReportSchema::priced},
    {"waste", "Jobs by the slot-hours that they lost",
     {text("job"), text("plugin"), count("runs"), hours("slot_hours"), hours("lost_slot_hours"),
      share("share"), text("cause"), count("cause_runs"), hours("cause_slot_hours"),
      text("worst_run"), text("message"), text("advice")},
     ReportSchema::priced},
    {"trends", "Recurring jobs that got slower",
     {text("job"), text("plugin"), share("change"), time("before_ns"), time("after_ns"),
      text("since_run"), time("since_start_ns"), count("runs_before"), count("runs_after"),
      text("last_good_run"), text("grown_group"), text("new_finding")}},
    {"hosts", "Machines that are slow or failing across runs",
     {text("host"), text("problem"), count("runs"), count("slow_runs"), factor("times_peers"),
      hours("lost_slot_hours"), count("failing_runs"), count("tasks"), count("failed"),
      {"expected_failed", Type::real, "count"}, text("last_bad_run")}},
    {"errors", "What could not be read, and what no plugin claimed",
     {text("input"), text("kind"), text("plugin"), text("reason")}},
};
// clang-format on

}  // namespace

const ReportSchemas& common_reports() { return common_schemas; }
const ReportSchemas& comparison_reports() { return comparison_schemas; }
const ReportSchemas& fleet_reports() { return fleet_schemas; }

const ReportSchema* find_report(std::string_view name) {
  for (const ReportSchemas* schemas : {&common_schemas, &comparison_schemas, &fleet_schemas}) {
    if (const ReportSchema* found = find_named(*schemas, name)) return found;
  }
  return nullptr;
}

TableBuilder start_report(std::string_view name, std::optional<double> price) {
  const ReportSchema& schema = *find_report(name);
  std::vector<Column> columns = schema.columns;
  if (price && schema.has(ReportSchema::priced)) columns.push_back(price_column());
  return TableBuilder(std::move(columns), std::string(name), std::string(schema.title));
}

bool is_reserved_report(std::string_view name) {
  return contains(
      {"overview", "groups", "breakdown", "resources", "slowest", "events", "metrics", "findings",
       "failures", "operators", "critical_path", "scaling", "all", "runs", "changes"},
      name);
}

}  // namespace analyzer
