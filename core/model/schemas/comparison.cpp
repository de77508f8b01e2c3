// Declares the reports of `analyzer compare`.
#include "model/schemas/column_kinds.hpp"

namespace analyzer::column_kinds {
namespace {

// clang-format off
const ReportSchemas comparison_schemas{
    {"run_changes", "The two runs as wholes",
     "It has one row for each figure of the whole run. An incomplete run can seem faster than it "
     "was, so if NEW is incomplete, a figure that fell has no ratio and no verdict.",
     {text("figure", "One of `wall_ns`, `total_ns`, `tasks`, `failed` and, with --price, `price`."),
      text("unit", "The unit of the figure."),
      real("base", unit_of_row, "Its value in BASE."),
      real("new", unit_of_row, "Its value in NEW."),
      real("ratio", "times", "The new value divided by the base value."),
      text("verdict", "For the two times, one of `slower`, `faster` and `same`."),
      text("why", "Why a time changed, if one cause accounts for most of that. The wording may "
                  "change between versions.")}},

    {"changes", "Task time by group, largest change first",
     "It has one row for each group of either run. Groups are paired by their `key`, so they still "
     "match when the numbers of stages shift. The kernels of a profile are listed too.",
     {text("group", "The group's name in NEW, or in BASE if it was removed."),
      time("base_total_ns", "Its task time in BASE.").headed("base"),
      time("new_total_ns", "Its task time in NEW.").headed("new"),
      real("ratio", "times", "The new task time divided by the base task time."),
      text("verdict", "One of `slower`, `faster`, `same`, `added` and `removed`. A change that the "
                      "spread of the tasks' durations can explain counts as `same`."),
      text("label", "What the group does."),
      text("base_group", "Its name in BASE."),
      count("base_count", "Its number of tasks in BASE.").headed("base tasks"),
      count("new_count", "Its number of tasks in NEW.").headed("new tasks"),
      time("base_median_ns", "The median duration of its tasks in BASE."),
      time("new_median_ns", "The median duration of its tasks in NEW."),
      text("why", "What changed in the group, the likeliest explanation first. It is null if the "
                  "verdict is `same`. The wording may change between versions."),
      text("cause", "The kind of that first explanation: `plan`, `input_at_same_speed`, `input`, "
                    "`rows`, `files`, `task_count`, `straggler`, `failures`, `unfinished`, "
                    "`spill`, `shuffle`, `output`, `transfer`, `gc`, `reading`, `writing`, "
                    "`waiting`, `overhead`, or `unknown` if nothing that was recorded explains it."),
      count("base_records_read", "The rows that it read in BASE."),
      count("new_records_read", "The rows that it read in NEW."),
      bytes("base_bytes_read", "The size of what it read in BASE."),
      bytes("new_bytes_read", "The size of what it read in NEW."),
      bytes("base_shuffle_write_bytes", "The size of what it wrote for other groups in BASE."),
      bytes("new_shuffle_write_bytes", "The size of what it wrote for other groups in NEW."),
      bytes("base_spilled_bytes", "The size of what it spilled to disk in BASE."),
      bytes("new_spilled_bytes", "The size of what it spilled to disk in NEW."),
      time("base_gc_ns", "The time that it spent collecting garbage in BASE.").headed("base GC"),
      time("new_gc_ns", "The time that it spent collecting garbage in NEW.").headed("new GC")}},

    {"finding_changes", "Findings that are new, worse, better or gone",
     "It has one row for each finding whose severity changed. A finding of the severity `info` "
     "counts as absent.",
     {text("change", "One of `new`, `worse`, `better` and `vanished`."),
      text("kind", "The kind of finding."),
      text("severity", "Its severity in NEW, or in BASE if it vanished."),
      text("base_severity", "Its severity in BASE."),
      text("group", "The group or the query operator that has the problem."),
      text("resource", "The resource that has the problem."),
      time("cost_ns", "How much wall time the problem cost."),
      share("share", "The cost as a share of the run's wall time."),
      text("message", "What happened."),
      text("advice", "What to change."),
      text("title", "The finding in a few words.")}},

    {"setting_changes", "Settings that differ",
     "It has one row for each such setting. Values that differ only in ids, addresses, start times "
     "or temporary folders count as equal. A change of a masked secret does not show.",
     {text("setting", "The setting's name."),
      text("base", "Its value in BASE."),
      text("new", "Its value in NEW.")}},
};
// clang-format on

}  // namespace
}  // namespace analyzer::column_kinds

const analyzer::ReportSchemas& analyzer::comparison_reports() {
  return column_kinds::comparison_schemas;
}
