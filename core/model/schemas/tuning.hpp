// Declares the common reports `usage` and `tuning`.
#pragma once

#include "model/schemas/column_kinds.hpp"

namespace analyzer::column_kinds {

// clang-format off
inline ReportSchema usage_schema() {
  return {"usage", "What each group requested and used",
     "`analyzer tune` sizes requests from it. It has one row for each group, or for each scatter in "
     "place of its groups. If only processes record their use, it has a row for them too. It is "
     "empty if the format records neither memory nor CPU time, or if its tasks request nothing.",
     {text("group", "The group's name."),
      text("key", "The name that the group has in other runs of the job too."),
      count("samples", "The number of its tasks that succeeded or were taken from a cache."),
      time("longest_ns", "The longest duration among them."),
      count("memory_samples", "The number of those samples that have a peak of memory."),
      bytes("peak_bytes", "The greatest of those peaks."),
      count("core_samples", "The number of samples that ran for over 10 s and have a CPU time."),
      real("peak_cores", "cores", "The most cores that one of those kept busy on average."),
      bytes("requested_bytes", "The most memory that a task requested.").headed("requested memory"),
      real("requested_cores", "cores", "The most cores that a task requested."),
      time("requested_ns", "The longest time limit of a task.").headed("time limit"),
      bytes("requested_disk", "The most scratch space that a task requested."),
      time("total_ns", "The time of all its tasks that ran, including those that failed.")
          .headed("time"),
      real("core_hours", "h", "That time, multiplied by the cores that each task requested.")
          .headed("core time"),
      real("gib_hours", "", "That time in hours, multiplied by the GiB that each task requested."),
      count("out_of_memory", "The number of tasks that ran out of memory."),
      bytes("too_few_bytes", "The most memory that one of those is known to have had.")
          .headed("too little memory"),
      count("out_of_time", "The number of tasks that ran out of time."),
      time("too_few_ns", "The most time that one of those had.").headed("too little time"),
      text("doubt", "Why the tasks may have used more than was recorded."),
      text("details", "What else the plugin needs in order to write the requests.").added_later()},
     "", ReportSchema::often_empty};
}

inline ReportSchema tuning_schema() {
  return {"tuning", "The settings to change, and their new values",
     "`analyzer tune` writes these rows in the system's own syntax. A size is a plain number of "
     "bytes, and a time a plain number of nanoseconds.",
     {text("group", "The group that the setting applies to. It is null for the whole run."),
      text("setting", "A setting of the system, or one of `requested_memory`, `requested_cores`, "
                      "`requested_time` and `requested_disk`."),
      text("current", "The value that the run had. It is null if that is unknown or not set."),
      text("suggested", "The new value. It is null if you must choose it, as the reason explains."),
      count("samples", "The number of tasks that the suggestion rests on."),
      text("reason", "What the run shows.")}};
}
// clang-format on

}  // namespace analyzer::column_kinds
