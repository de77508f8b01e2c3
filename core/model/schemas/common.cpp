// Declares the reports that every plugin gets.
#include "model/schemas/column_kinds.hpp"
#include "model/schemas/efficiency.hpp"
#include "model/schemas/tuning.hpp"
#include "model/schemas/workload.hpp"

namespace analyzer::column_kinds {
namespace {

// clang-format off
const ReportSchemas common_schemas{
    {"overview", "The run as a whole", "It has one row.",
     {text("plugin", "The plugin that read the run."),
      text("name", "The run's name, or the name of its file if the input records none."),
      flag("complete", "False if part of the input is missing or was skipped."),
      text("outcome", "One of `succeeded`, `failed` and `unknown`."),
      text("cause", "Why the run failed."),
      time("start_ns", "When the run started, or else when its first event did."),
      time("wall_ns", "How long the run took, or else the time from its first event to its last.")
          .headed("wall time"),
      count("tasks", "The number of tasks."),
      count("failed", "The number of tasks that failed."),
      count("groups", "The number of rows in the report `groups`."),
      count("resources", "The number of resources that ran tasks."),
      text("resource_kind", "The kind of those resources, if they are all of one kind."),
      count("events", "The number of events, including the tasks."),
      time("total_ns", "The sum of the tasks' durations.").headed("task time"),
      time("core_ns", "The sum of each task's duration times the cores that it requested.")
          .headed("core time"),
      time("cpu_ns", "The CPU time that the tasks used.").headed("CPU time"),
      real("parallelism", "", "How many tasks ran at once on average. It is null if tasks contain "
                              "each other, as function calls do."),
      time("held_core_ns", "The core time of all the slots that the run held, whether it used "
                           "them or not.").headed("held core time"),
      count("slots", "The most slots that the run held at once.").added_later(),
      share("utilization", "How full the slots were while the run held them.").added_later()},
     "The price of `held_core_ns` if that is known and greater, and otherwise of `core_ns`. It "
     "exceeds the sum of the groups' prices by the slots that stood empty. It is null if tasks "
     "contain each other."},

    {"wall_time", "Every nanosecond of the wall time, by cause",
     "The rows add up to the run's wall time exactly, and the longest comes first. A moment in "
     "which tasks ran is divided as the slots were: if 16 of 64 were filled, a quarter of it is "
     "`work`, and the rest goes to the reason why the others were empty. If the input records no "
     "slots, the most that tasks used at once stands in for them. If tasks contain each other, the "
     "rows describe the busiest resource, and if each resource has its own clock, the mean one. "
     "For a training job with step times, they divide the steps of the mean rank.",
     {text("cause", "While tasks ran, it is `work` for the filled slots, `lost_work` for tasks that "
                    "failed or were killed, `stragglers` for slots that waited for a group's last "
                    "tasks, and `too_few_tasks` for slots that had no task to run. Without tasks, "
                    "it is `start_up`, `coordinator` while that process worked alone, or "
                    "`waiting_by_design`, as between a stream's triggers. At any time it can be "
                    "`waiting_for_slot`, if tasks were ready and had not been given a slot, or "
                    "`unknown`. A step is `computing`, `communication` that computing does not "
                    "hide, `stragglers` for waiting for another rank, `pipeline_bubble`, "
                    "`data_loading`, `copying`, and `idle_device` for the rest."),
      text("group", "The group whose tasks ran or waited."),
      text("label", "What the group does or, without a group, what happened in this time."),
      time("duration_ns", "How much of the wall time this row accounts for."),
      share("share", "The duration as a share of the wall time."),
      time("period_start_ns", "The start of the period in which the row's time mainly fell. That "
                              "is an unbroken period if one holds at least half of the time, and "
                              "otherwise spans all of it. It is null unless the tasks share one "
                              "timeline.").headed("mainly from"),
      time("period_ns", "The length of that period.").headed("for")}},

    {"findings", "What cost time, how much, and what to change",
     "It has one row for each finding, the costliest first. Costs are estimates and can overlap, "
     "so do not add them up.",
     {text("kind", "The kind of problem, such as `skew`. `analyzer help KIND` explains each."),
      text("severity", "One of `info`, `warning` and `critical`."),
      text("group", "The group or the query operator that has the problem."),
      text("label", "The label of that group."),
      text("resource", "The resource that has the problem."),
      time("cost_ns", "How much wall time the problem cost. For `overprovisioned`, it is the wall "
                      "time multiplied by the share of the capacity that was not needed."),
      share("share", "The cost as a share of the run's wall time."),
      text("message", "What happened. The wording may change between versions."),
      text("advice", "What to change. The wording may change between versions."),
      text("evidence", "The figures behind the finding, as a JSON object. If a kind has several "
                       "causes, the key `cause` names this one."),
      text("title", "The problem in a few words. The wording may change between versions.")
          .added_later()},
     "An estimate of the money that was lost: the finding's share of the run's price or, for an "
     "operator, the price of the core time that it wasted."},

    {"groups", "Task time and its spread, by group",
     "It has one row for each group of tasks, and counts tasks of every status. The group with the "
     "most own time, or else core time, comes first. A percentile p of n durations is the one at "
     "rank ceil(p * n).",
     {text("group", "The group's name in this run."),
      text("key", "A name that stays the same in another run of the job."),
      text("label", "What the group does."),
      count("count", "The number of tasks.").headed("tasks"),
      count("failed", "The number of tasks that failed. Killed and unfinished ones do not count."),
      time("start_ns", "When the first task started."),
      time("span_ns", "The time from the first task's start to the last task's end.")
          .headed("elapsed"),
      time("total_ns", "The sum of the tasks' durations.").headed("time"),
      time("core_ns", "The sum of each task's duration times the cores that it requested. A task "
                      "without a request counts as one core, or makes this null if the format "
                      "allows any number.").headed("core time"),
      time("min_ns", "The shortest duration.").headed("shortest"),
      time("q1_ns", "The 25th percentile of the durations."),
      time("median_ns", "The median duration."),
      time("q3_ns", "The 75th percentile of the durations."),
      time("p95_ns", "The 95th percentile of the durations."),
      time("p99_ns", "The 99th percentile of the durations."),
      time("max_ns", "The longest duration.").headed("longest"),
      time("mean_ns", "The mean duration."),
      time("stddev_ns", "The population standard deviation of the durations."),
      time("self_ns", "The time in which no task nested in these ran. It is null unless the format "
                      "says which task contains which.").headed("own time").added_later()},
     "The price of `core_ns`."},

    {"breakdown", "Time by the groups that hold no tasks themselves",
     "It has one row for each such group, for example a query or an annotator. A group "
     "that contains groups of tasks is measured by those tasks, and any other by its own events. "
     "Time counts only for the innermost group of a kind, so the rows of one kind can be added up.",
     {text("kind", "The kind of group, such as `query`."),
      text("group", "The group's name."),
      text("label", "What the group does."),
      text("parent", "The group that contains it."),
      count("count", "The number of its tasks or events."),
      time("span_ns", "The time from their first start to their last end.").headed("elapsed"),
      time("total_ns", "The sum of their durations.").headed("time"),
      share("share", "That sum as a share of all task time or, for a group without tasks, of the "
                     "time of its kind."),
      time("core_ns", "The sum of each duration times its requested cores.").headed("core time"),
      time("start_ns", "When the group was submitted, or else its first start.").added_later()},
     "The price of `core_ns`."},

    {"operators", "The steps of each query's plan, with their rows and time",
     "It has one row for each node of each plan, the longest first. It is empty for a format "
     "without query plans.",
     {text("query", "The query, such as `query 24`."),
      text("operator", "The node, such as `node 30 of query 24`."),
      text("name", "The type of operator, such as `SortMergeJoin`."),
      text("source", "The table or path that it reads or writes."),
      count("rows_in", "The rows that its inputs gave it, without subqueries. For a scan, these "
                       "are the rows before its own filter."),
      count("rows_out", "The rows that it produced."),
      time("time_ns", "The time on its own timer, over all tasks. One timer can include another, "
                      "so do not add these times up."),
      {{"data_bytes", Type::integer, "bytes"},
       "The size of the files that it reads or writes, or of the data that it sends."},
      count("files", "The number of files that it reads or writes."),
      text("role", "What it does, such as `scan`, `write`, `join`, `expand`, `filter`, "
                   "`aggregate` or `subquery`."),
      text("stages", "The groups whose tasks did its work."),
      text("inputs", "The operators that feed it."),
      text("fused_into", "The operator that it was compiled into, which often has the only timer."),
      text("detail", "Its keys or its condition.")},
     "", ReportSchema::often_empty},

    {"parts", "How the time of the run, each group and each resource divides",
     "It has one row for each part of the time, such as computing or garbage collection. It is "
     "empty for a format that records no such parts.",
     {text("scope", "One of `run`, `group` and `resource`."),
      text("kind", "The kind of event whose time is divided, such as `task` or `step`."),
      text("name", "The name of the group or the resource."),
      text("part", "The name of a metric, or `other` for the time that no metric covers."),
      time("time_ns", "The time in this part. Events that record no parts do not count."),
      share("share", "That time as a share of the whole, or of the parts' sum if that is more.")},
     "", ReportSchema::often_empty},

    {"resources", "Task time by machine or worker",
     "It has one row for each resource, the one with the most task time first.",
     {text("resource", "The resource's name."),
      text("kind", "The kind of resource, such as `executor` or `link`."),
      text("parent", "The resource that contains it, such as an executor's host."),
      count("slots", "How many tasks it can run at once."),
      count("count", "The number of tasks that it ran.").headed("tasks"),
      count("failed", "The number of those tasks that failed."),
      time("start_ns", "When its first task started."),
      time("span_ns", "The time from its first task's start to its last task's end.")
          .headed("elapsed"),
      time("total_ns", "The sum of its tasks' durations.").headed("time"),
      time("busy_ns", "The time during which it ran at least one task."),
      share("utilization", "How full its slots were over its lifetime."),
      time("median_ns", "The median duration of its tasks."),
      time("max_ns", "The longest duration of its tasks.").headed("longest"),
      text("label", "A name for people, if `resource` is only an id."),
      time("lifetime_start_ns", "When the run acquired it."),
      time("lifetime_ns", "How long the run held it."),
      text("link_from", "For a link, the resource that sends."),
      text("link_to", "For a link, the resource that receives.")}},

    {"slowest", "The longest tasks",
     "It has the 20 longest tasks, or as many as --limit says. If tasks have the metric "
     "`self_time`, they are ranked by that.",
     {text("name", "The task's name.").headed("task"),
      text("group", "Its group."),
      text("resource", "Where it ran."),
      time("start_ns", "When it started."),
      time("duration_ns", "How long it took."),
      real("times_median", "times", "Its duration divided by the median duration in its group.")
          .headed("vs median"),
      text("status", "One of `ok`, `failed`, `killed` and `unfinished`."),
      time("self_ns", "The part of its duration in which no task nested in it ran.")
          .headed("own time").added_later()}},

    {"events", "Every event, with its metrics",
     "It has one row for each event, in the plugin's order. After these columns comes one for each "
     "attribute of the events, and then one for each metric. If such a name is already taken, it "
     "gets a trailing underscore.",
     {text("kind", "`task` for a piece of work, `marker` for an instant, or a plugin's own kind."),
      text("name", "The event's name."),
      text("group", "Its group."),
      text("resource", "Where it ran."),
      time("start_ns", "When it started."),
      time("duration_ns", "How long it took."),
      text("status", "One of `ok`, `failed`, `killed` and `unfinished`."),
      text("reason", "Why its status is not `ok`."),
      text("sync_id", "An id that all the members of one collective operation share."),
      flag("repeat", "True if another event covers the same interval, so that this one does not "
                     "count as busy time.")}},

    {"metrics", "Each metric's total and spread",
     "A metric is a further figure that the format records, such as CPU time. The report has one "
     "row for each metric and each kind of thing that has it.",
     {text("metric", "The metric's name."),
      text("scope", "What has the metric: an `event`, a `group`, a `resource` or the `run`."),
      text("kind", "The kind of that event, group or resource."),
      text("unit", "The unit of the figures in this row."),
      count("count", "The number of values."),
      real("total", unit_of_row, "Their sum. It is null if a sum means nothing, as for a peak."),
      real("min", unit_of_row, "The smallest value."),
      real("median", unit_of_row, "The median value."),
      real("p95", unit_of_row, "The 95th percentile of the values."),
      real("max", unit_of_row, "The largest value."),
      real("mean", unit_of_row, "The mean value."),
      flag("part_of_time", "True if the metric is one of the parts in the report `parts`."),
      text("description", "What the metric measures.")}},

    {"failures", "Failed events and the time lost in them, by reason",
     "It has one row for each reason, the commonest first, and covers failed events of any kind.",
     {text("reason", "The start of the error message, with `#` in place of each number, id and "
                     "address. It is null if the format records no message."),
      count("count", "The number of events that failed for this reason."),
      time("lost_ns", "The time that they ran. A process that failed adds nothing, because the "
                      "tasks that it finished are not lost."),
      text("example", "One of the messages as it was recorded.")}},

    {"critical_path", "The chain of groups and gaps that set the wall time",
     "The rows are in order of time, and their durations add up to the run's wall time unless the "
     "input states a wall time that is shorter than its own tasks. The report needs start times on "
     "one clock, and tasks that do not contain each other.",
     {text("kind", "`group`, or `gap` for the time between two groups."),
      text("group", "The group's name. A group can appear more than once."),
      text("label", "What the group does."),
      time("start_ns", "When the group was submitted or the gap began. A last gap without a start "
                       "is time that the input does not place, such as a scheduler's start-up."),
      time("duration_ns", "How much of the wall time this row accounts for."),
      time("queue_ns", "The part of it in which none of the group's tasks had a slot.")
          .headed("queued"),
      time("work_ns", "The part of it in which some of the group's tasks ran.").headed("working"),
      share("share", "The duration as a share of the wall time."),
      text("basis", "`dependency` if the input says that this group feeds the next, and `timing` "
                    "if analyzer inferred that.")},
     "", ReportSchema::needs_clock},

    {"scaling", "Wall time and slot-hours on other numbers of slots",
     "analyzer replays the run on an eighth to eight times its slots, or on those that --slots "
     "names. Each task takes as long as it did, so the estimate is too hopeful if tasks would "
     "compete for a disk or a network. The report needs start times, and resources with slots and "
     "lifetimes.",
     {count("slots", "The number of slots in this replay."),
      time("wall_ns", "The estimated wall time.").headed("wall time"),
      real("slot_hours", "h", "The slots times that wall time.").headed("slot time"),
      share("utilization", "How full the slots would be."),
      share("of_recorded_wall", "The estimated wall time as a share of the real one."),
      flag("as_run", "True for the most slots that the run really held at once. In that row, "
                     "`of_recorded_wall` shows how accurate the replay is.")},
     "The price of `slot_hours`, times the cores of a slot.", ReportSchema::needs_clock},

    workload_schema(),
    usage_schema(),
    tuning_schema(),
    efficiency_schema(),
};
// clang-format on

}  // namespace
}  // namespace analyzer::column_kinds

const analyzer::ReportSchemas& analyzer::common_reports() { return column_kinds::common_schemas; }
