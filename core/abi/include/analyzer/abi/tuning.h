/* Tuning. A suggestion is a fix as data: a setting, its present value, a new value and the reason.
 * The report `tuning` lists a run's suggestions, and `analyzer tune` writes them to a file. */
#ifndef ANALYZER_ABI_TUNING_H
#define ANALYZER_ABI_TUNING_H

#include "base.h"

/* Right-sizing
 *
 * The host sizes each group's requests from what its tasks used, for any plugin that has the
 * metrics `peak_memory` or `cpu_time`. Its settings are `requested_memory` and `requested_disk` in
 * bytes, `requested_cores`, and `requested_time` in nanoseconds. A plugin that has `tune` also gets
 * the setting `slots`, if the report `scaling` shows that another number of slots would suit the
 * run better. These attributes guide the host:
 *
 * - `requests`, of the run, lists what the system's tasks can request, out of `memory`, `cores` and
 *   `time`. The default is all three, and `none` turns the sizing off.
 * - `default_memory_bytes`, of the run, is what a task gets that requests no memory. If a task with
 *   an unknown request runs out of memory, the host assumes that it had at least this much.
 * - `tuning_needs`, of the run, is a sentence that says what to record so that the run can be
 *   tuned. Set it only if that is missing.
 * - `name_is_default`, of the run, is set if unrelated jobs often have this run's name.
 * - `has_no_request`, of a group, is set if users cannot change what its tasks request.
 * - `usage_doubt`, of a group, is a sentence that says why its tasks may have used more than was
 *   recorded. The host then gives its figures only in the reason, and suggests no value.
 * - `usage_is_partial`, of a group, is set if its use is too doubtful for an `overprovisioned`
 *   finding.
 * - `request_details`, of a group, is any text that `write_settings` needs in order to write the
 *   group's requests, such as the number of machines that share them. The texts of several runs
 *   are joined by spaces. */

/* Values are text. Write a size as plain bytes, and a time as plain nanoseconds. */
typedef struct analyzer_suggestion {
  size_t size;
  analyzer_text group;     /* empty if the setting applies to the whole run */
  analyzer_text setting;   /* required */
  analyzer_text current;   /* empty if it is unknown or not set */
  analyzer_text suggested; /* empty if the user must choose the value */
  analyzer_text reason;    /* in `advise`, it defaults to the finding's title and message */
  int64_t samples;         /* how many tasks it rests on; it defaults to those of the finding */
  /* Set by the host: how many runs with the latest run's settings leave this setting alone. */
  int64_t dissenting_runs;
  /* Set by the host, only in `write_settings`: the group's attribute `request_details`. */
  analyzer_text group_details;
} analyzer_suggestion;

typedef struct analyzer_suggestions {
  const analyzer_suggestion* items;
  size_t count;
} analyzer_suggestions;

typedef struct analyzer_texts {
  const analyzer_text* items;
  size_t count;
} analyzer_texts;

/* The argument of a plugin's `tune` and `write_settings`. */
typedef struct analyzer_tuning {
  size_t size;
  analyzer_suggestions suggestions;
  /* If there are several runs, each has been through `tune` alone before, and the next two members
   * are those of the latest. */
  size_t run_count;
  analyzer_facts settings;
  analyzer_facts run_attributes;
  /* Only in `write_settings`: paragraphs to write as comments. The first list belongs above the
   * settings and says what they save. The second belongs below, and has the problems that remain.
   */
  analyzer_texts summary;
  analyzer_texts other_causes;
  /* Only in `tune`: how many earlier runs had other values of the suggested settings, and what they
   * suggested. None of that is in `suggestions`. */
  size_t outdated_run_count;
  analyzer_suggestions outdated;
} analyzer_tuning;

#define ANALYZER_ABILITY_TUNING "tuning"
typedef struct analyzer_tuning_api {
  size_t size;
  /* In `advise`, adds a suggestion to the finding. In `tune`, adds one to the result. */
  analyzer_status (*suggest)(analyzer_call* call, const analyzer_suggestion* suggestion);
  /* Only in `write_settings`: appends to the file. */
  analyzer_status (*write)(analyzer_call* call, analyzer_text text);
} analyzer_tuning_api;

#endif
