// Declares the common report `efficiency`.
#pragma once

#include "model/schemas/column_kinds.hpp"

namespace analyzer::column_kinds {

// clang-format off
inline ReportSchema efficiency_schema() {
  return {"efficiency", "How much of their requests the tasks used",
     "It has one row for the run, and then one for each row of `groups`. Each ratio covers the "
     "finished tasks that record both the request and the use, and is null if none does. It is "
     "empty unless the tasks make requests of their own.",
     {text("scope", "`run` or `group`."),
      text("group", "The group's name. It is null for the run."),
      count("tasks", "The number of tasks."),
      count("cached", "The number of results that were taken from an earlier run. They are not "
                      "among the tasks."),
      time("queue_ns", "The time that the tasks waited before they started.").headed("queued"),
      real("used_cores", "cores", "The CPU time divided by the tasks' time."),
      share("cpu_efficiency", "The CPU time divided by the core time.").headed("CPU used"),
      share("memory_efficiency", "The peak memory divided by the requested memory. Each task is "
                                 "weighted by its duration.").headed("memory used"),
      share("time_efficiency", "The tasks' time divided by their time limits.").headed("limit used"),
      bytes("peak_bytes", "The most memory that a task used.").headed("peak memory"),
      bytes("requested_bytes", "The most memory that a task requested.").headed("requested")},
     "", ReportSchema::often_empty};
}
// clang-format on

}  // namespace analyzer::column_kinds
