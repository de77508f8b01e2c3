// Declares the reports of `analyzer fleet`.
#include "model/schemas/column_kinds.hpp"

namespace analyzer::column_kinds {
namespace {

// clang-format off
const ReportSchemas fleet_schemas{
    {"runs", "Every run", "It has one row for each run, including those that were read in part.",
     {text("run", "The run's path, followed by `#2`, `#3` and so on if runs share a path."),
      text("plugin", "The plugin that read it."),
      text("name", "The run's name."),
      text("job", "The recurring job that it is a run of."),
      text("outcome", "One of `succeeded`, `failed` and `unknown`."),
      flag("complete", "False if part of the input is missing or was skipped."),
      time("start_ns", "When it started. It is null unless the input records dates."),
      time("wall_ns", "How long it took.").headed("wall time"),
      count("tasks", "The number of its tasks."),
      count("failed", "The number of its tasks that failed."),
      real("slot_hours", "h", "The core-hours that the run held if the format records them, and "
                              "otherwise those that its tasks reserved.").headed("slot time"),
      real("lost_slot_hours", "h", "The core-hours that its warnings and critical findings cost, "
                                   "or all of them if the run failed. This estimate is too high "
                                   "where findings overlap.").headed("lost"),
      text("finding", "The costliest kind among those findings."),
      text("severity", "The greatest severity among those findings."),
      text("cause", "Why the run failed."),
      count("warnings", "The number of warnings about the input."),
      text("warning", "The first of those warnings.")},
     "The price of `slot_hours`."},

    {"waste", "Jobs by the slot-hours that they lost",
     "It has one row for each job that lost any time, the worst first. In a fleet's reports, each "
     "core counts as one slot, so that slot-hours are core-hours.",
     {text("job", "The job's name."),
      text("plugin", "The plugin that read its runs."),
      count("runs", "The number of its runs."),
      real("slot_hours", "h", "The core-hours of all its runs.").headed("slot time"),
      real("lost_slot_hours", "h", "The core-hours that those runs lost.").headed("lost"),
      share("share", "The lost core-hours as a share of all the job's core-hours."),
      text("cause", "The kind of finding that cost the most."),
      count("cause_runs", "The number of runs that have this finding.").headed("runs with cause"),
      real("cause_slot_hours", "h", "The core-hours that it cost.").headed("lost to cause"),
      text("worst_run", "The run in which it cost the most."),
      text("message", "The finding's title and message in that run."),
      text("advice", "The finding's advice in that run.")},
     "The price of `lost_slot_hours`."},

    {"trends", "Recurring jobs that got slower",
     "It has one row for each job whose wall time has stepped up, the greatest change first. A "
     "step needs three runs before it and two after it. Runs that failed, are incomplete or were "
     "restarted do not count. A job that got more data is reported too.",
     {text("job", "The job's name."),
      text("plugin", "The plugin that read its runs."),
      share("change", "How much slower it got. 0.5 means 50%."),
      time("before_ns", "The median wall time before the step."),
      time("after_ns", "The median wall time of the latest runs."),
      text("since_run", "The first slow run."),
      time("since_start_ns", "When that run started.").headed("since"),
      count("runs_before", "The number of runs before the step."),
      count("runs_after", "The number of runs after the step."),
      text("last_good_run", "The run before the first slow one. Give the two to `compare`."),
      text("grown_group", "The key of the group whose task time grew the most, among each run's "
                          "five costliest groups."),
      text("new_finding", "A kind of finding that became common with the step.")}},

    {"hosts", "Machines that are slow or failing across runs",
     "It has one row for each machine that is slow or failing in at least two runs, and in more "
     "runs than chance explains. A machine is compared with the others in the same runs, so a job "
     "that fails everywhere blames none of them.",
     {text("host", "The machine's name."),
      text("problem", "One of `slow`, `failing`, and `slow and failing`."),
      count("runs", "The number of runs that it shared with other machines."),
      count("slow_runs", "The number of runs in which it has the finding `slow_resource`."),
      real("times_peers", "times", "How long its tasks took in those runs, compared with the "
                                   "other machines' tasks.").headed("vs peers"),
      real("lost_slot_hours", "h", "The core-hours that this cost.").headed("lost"),
      count("failing_runs", "The number of runs in which its tasks failed far more often than "
                            "the other machines' tasks."),
      count("tasks", "The number of its tasks."),
      count("failed", "The number of its tasks that failed."),
      real("expected_failed", "count", "How many would have failed at the other machines' rate."),
      text("last_bad_run", "The latest run in which it was slow or failing.")}},

    {"errors", "What could not be read, and what no plugin claimed",
     "Every file that is not hidden is either listed here or belongs to a run.",
     {text("input", "The path of the file or folder."),
      text("kind", "`unreadable` if it gave no run or exceeded a limit, and `plugin_fault` if a "
                   "plugin failed on it. Both make the exit code 1. `unclaimed` means that no "
                   "plugin recognised it, or that it is a copy of a run that is already counted."),
      text("plugin", "The plugin that tried to read it."),
      text("reason", "What went wrong.")}},
};
// clang-format on

}  // namespace
}  // namespace analyzer::column_kinds

const analyzer::ReportSchemas& analyzer::fleet_reports() { return column_kinds::fleet_schemas; }
