/* The common model: a run, its events, and the groups and resources that they belong to.
 * All times are nanoseconds. Pass times on as the input has them. The host warns of an impossible
 * time, such as a negative duration, and treats it as null. */
#ifndef ANALYZER_ABI_EVENT_H
#define ANALYZER_ABI_EVENT_H

#include "base.h"
#include "metric.h"

/* The id of a text that `intern` has stored in a run. 0 means no name, which differs from "". */
typedef uint32_t analyzer_name;

typedef struct analyzer_attribute {
  analyzer_name key;
  analyzer_name value;
} analyzer_attribute;

typedef uint32_t analyzer_state;
enum {
  ANALYZER_STATE_OK = 0,
  ANALYZER_STATE_FAILED = 1,
  ANALYZER_STATE_KILLED = 2,
  ANALYZER_STATE_UNFINISHED = 3
};

enum {
  /* Another event already covers this interval, so this event does not count as busy time. */
  ANALYZER_EVENT_REPEAT = 1 << 0
};

/* One interval or instant of a run. Groups and resources are identified by name, and exist as soon
 * as an event names them. */
typedef struct analyzer_event {
  size_t size;
  /* Required. Statistics cover the kind "task", "marker" is an instant, and "cached" is a task
   * whose result and figures come from an earlier run. metric.h explains "step", and `analyzer
   * compare` lists the groups of "kernel" events. Others are allowed. */
  analyzer_name kind;
  analyzer_name group;
  analyzer_name resource;
  analyzer_name sync; /* shared by the members of one collective operation */
  analyzer_text name; /* not interned, since most events have a name of their own */
  analyzer_optional start_ns;
  analyzer_optional duration_ns;
  analyzer_state status;
  analyzer_name reason; /* why the status is not ok */
  uint64_t flags;
  const analyzer_attribute* attributes;
  size_t attribute_count;
  const analyzer_measure* measures;
  size_t measure_count;
} analyzer_event;

/* A group's totals, for an input that has no individual events. They exclude nested groups. */
typedef struct analyzer_totals {
  size_t size;
  uint64_t of_tasks; /* if not 0, the group appears in the report `groups`; else in `breakdown` */
  analyzer_optional count;
  analyzer_optional failed;
  analyzer_optional total_ns;
  analyzer_optional core_ns;
  analyzer_optional min_ns;
  analyzer_optional median_ns; /* the element at rank ceil(n / 2) */
  analyzer_optional max_ns;
} analyzer_totals;

/* Query plans
 *
 * Two kinds of group describe a query plan. A group of the kind `query` contains groups of tasks,
 * at any depth. A group of the kind `operator` is one step of the plan. An operator's `parent` is
 * its query, or the operator that it is fused into. Its `label` is its type, such as "HashJoin",
 * its `inputs` are other operators, and `runs_in` names the groups whose tasks do its work. It may
 * have the well-known metrics of operators, and these attributes:
 *
 * - `role` says what the operator does. The host understands `scan`, `write`, `join`, `expand`
 *   (turns one row into several), `filter` (drops rows), `aggregate`, `sort`, `window`, `exchange`
 *   (moves rows between machines), `python` (calls a Python function) and `subquery` (supplies a
 *   value instead of rows). Any other role is only shown.
 * - `source` is the table or path of a scan or a write. On scans, it enables `repeated_work`
 *   findings.
 * - `selection` is a text that is equal for two scans of a source only if they read the same data.
 *   Without it, the host compares their `data_bytes` and `rows_out`.
 * - `detail` holds the operator's keys or condition, for display.
 * - `method` says how it works. For a join it is `shuffle`, `broadcast`, `nested_loop`, or
 *   `cartesian` (a nested loop in which each task reads a part of both sides). For an exchange
 *   it is `shuffle` if the planner added it, or `repartition` if the program asked for it. For a
 *   Python function it is what one call gets: a `row`, a `batch`, a `partition` or a `group`. On
 *   joins, it enables `nested_loop_join` findings.
 * - `broadcastable` says which of a join's inputs its type allows to broadcast: `left` (the first),
 *   `right` or `either`. With `method`, it enables `missed_broadcast` findings.
 * - `condition` is what a filter tests, what a join tests beside its keys, or what a scan tests
 *   while it reads.
 * - `function` is the call of a Python function, such as "parse(url)".
 * - `pruning` is set only on a scan of a partitioned table. It is `none` if nothing limits the
 *   partitions that are read, which enables `unpruned_scan` findings, and otherwise `some`.
 *   `partition_columns` lists the table's partition columns.
 * - `timer` is `exclusive` if `operator_time` is all of its own work and none of its inputs'. */

/* Phases
 *
 * A group of the kind `phase` says what the job's coordinator did from `submitted_ns` to
 * `ended_ns`. The host uses it to explain the time in which no task ran. Its `label` completes the
 * sentence "The coordinator was ...", as "listing files" does. Where phases overlap, the one that
 * began last applies. A phase has no events, and these attributes:
 *
 * - `activity` is a short, stable name for what it did, such as `listing`. An `idle` finding has it
 *   as evidence, so that `advise` can give the fix that applies.
 * - `role` is `start_up` while the job acquires its resources, and `waiting` while it has nothing
 *   to do by design, as a stream does between its triggers. It is `on_schedule` while the
 *   coordinator works for a stream that keeps up. Neither of the last two is reported as `idle`. */

/* Attributes of a group of tasks
 *
 * - `task_limit_reason` is a sentence that says why the group has no more tasks, and
 *   `task_limit` is a short, stable name for that limit. An `idle` finding quotes the first, and
 *   has the second as evidence.
 * - `computes` is equal for groups that each compute the same data anew, and `computes_label` names
 *   that data. They enable `repeated_work` findings.
 * - `purpose` is `schema_inference` if the group reads its input only to learn the schema.
 * - `streaming` is set if the group belongs to a batch of a stream, so that the batches are not
 *   reported as `many_small_jobs`.
 *
 * Groups whose parent is of the kind `scatter` are judged as one group, under that parent's name.
 * Use this if the format gives each task of a step a group of its own. */

/* Errors
 *
 * An event's `reason` and a run's `cause` are one line each. The attribute `full_error`, of the
 * event or of the run, may hold the whole error with its stack trace, which the HTML page shows. */

/* A job that is still running
 *
 * `analyzer --watch` lists an event as a running task if it has a start and the status UNFINISHED,
 * and either is a "task", or has a group and no duration. If the format does not say when a task
 * leaves the queue, give it the kind "ready_task", and let it start when it became ready to run.
 *
 * - The group attribute `expected_tasks` is how many of the group's tasks must succeed in all.
 * - The run attribute `watch_caveat` is a sentence that says how far all this can be trusted. */

/* Describes a group of events, such as a stage.
 *
 * To compare two runs, the host pairs their groups by `key`. A key may end in details, each after a
 * space and "@" with the least stable last, and then in "#2", "#3"... if it occurs more than once.
 * Two groups can still be paired when these endings differ. */
typedef struct analyzer_group {
  size_t size;
  analyzer_name name;  /* required */
  analyzer_name kind;  /* "stage", "query", "job type"... */
  analyzer_name label; /* what the group does, for display; defaults to its name */
  analyzer_name key;   /* stays the same in another run of the job; defaults to the name */
  analyzer_name parent;
  analyzer_state status;
  analyzer_optional submitted_ns;
  const analyzer_name* inputs; /* the groups whose output this group reads */
  size_t input_count;
  const analyzer_attribute* attributes;
  size_t attribute_count;
  const analyzer_measure* measures;
  size_t measure_count;
  const analyzer_totals* totals;
  const analyzer_name* runs_in; /* for an operator: the groups whose tasks do its work */
  size_t runs_in_count;
  analyzer_optional ended_ns; /* when it ended, which may be after its last task did */
} analyzer_group;

/* Describes something that events run on, such as an executor, a machine or a network link. */
typedef struct analyzer_resource {
  size_t size;
  analyzer_name name; /* required */
  analyzer_name kind; /* "executor", "rank", "link"...; a machine is "host", "machine" or "node" */
  analyzer_name parent;
  analyzer_name from; /* the two ends of a link */
  analyzer_name to;
  analyzer_optional slots; /* how many tasks it can run at once */
  analyzer_optional start_ns;
  analyzer_optional end_ns;
  const analyzer_measure* measures;
  size_t measure_count;
  analyzer_text label; /* for display, if the name is only an id */
} analyzer_resource;

enum { ANALYZER_OUTCOME_UNKNOWN = 0, ANALYZER_OUTCOME_SUCCEEDED = 1, ANALYZER_OUTCOME_FAILED = 2 };

enum {
  ANALYZER_CLOCK_RELATIVE = 0,    /* one clock with an arbitrary origin */
  ANALYZER_CLOCK_EPOCH = 1,       /* one clock that counts from 1970 */
  ANALYZER_CLOCK_PER_RESOURCE = 2 /* starts on different resources cannot be compared */
};

enum {
  /* Tasks are calls that contain other tasks, so their total time does not show concurrency. */
  ANALYZER_RUN_TASKS_NEST = 1 << 0
};

/* Run attributes
 *
 * A plugin may record any fact about a run with `set_attribute`. `analyzer fleet`, which summarises
 * many runs, uses these keys:
 *
 * - `job_key` is equal for all runs of one recurring job. Without it, a fleet matches runs by their
 *   names.
 * - `description` stands in for the name of a run that is otherwise named only after its file or
 *   folder.
 * - `run_id` is the id that the scheduler gave this run. Runs of one plugin that have the same id
 *   and the same start are copies, and count only once.
 * - `restarts` is how many times the run was restarted. Set it only if that happened, because a run
 *   that has this attribute is left out of trends.
 *
 * These keys keep the host from assuming what the format does not say:
 *
 * - `independent_tasks` is set if the tasks are unrelated jobs or requests, as in a scheduler's
 *   accounting. They share no wall time, so the run has no `wall_time` or `critical_path` report
 *   and no `idle` or `skew` finding. The cost of a finding is then task time.
 * - `default_cores` is `unknown` if a task without the metric `requested_cores` may have had any
 *   number of cores. Its group then has no core time.
 * - `steps` is how many steps of a training job a profile records. `analyzer compare` scales its
 *   base to the new run's number.
 *
 * The screen and the findings use these keys to speak the system's own language. Each noun is
 * singular and in lower case:
 *
 * - `task_noun` is its word for a task, such as "job" or "work item".
 * - `group_noun` is its word for a group of tasks, such as "stage".
 * - `slot_noun` is its word for the capacity to run one task, such as "core".
 * - `partition_noun` is its word for the piece of data that one task works on.
 * - `coordinator_noun` is its word for the process that hands out the tasks, such as "driver".
 * - `free_phrase` says how a rank spends its free time, if not "waiting for the host".
 * - `blind_spots` completes the sentence "This format cannot show ...". It is shown when no problem
 *   was found. */

typedef struct analyzer_run_info {
  size_t size;
  /* where the run was read from; defaults to the unit's first entry */
  const analyzer_entry* input;
  analyzer_text name; /* defaults to the name of `input` */
  uint32_t clock;
  uint32_t outcome;
  analyzer_text cause;        /* why the run failed, if it did */
  analyzer_optional start_ns; /* by default the first event's start */
  analyzer_optional end_ns;   /* by default the last event's end */
  analyzer_optional wall_ns;  /* by default from start to end */
  uint64_t flags;
} analyzer_run_info;

typedef struct analyzer_event_api {
  size_t size;
  /* Starts a run. Only `parse` may call it, once or several times. The runs end with `parse`. */
  analyzer_run* (*open_run)(analyzer_call* call);
  /* Returns the run's main sink. */
  analyzer_sink* (*sink)(analyzer_run* run);
  /* Returns 0 if no output needs the common model. The plugin can then skip adding events. */
  int32_t (*wants_events)(analyzer_call* call);

  /* For the next three functions, a later call replaces the value from an earlier call. */
  analyzer_status (*describe_run)(analyzer_run* run, const analyzer_run_info* info);
  /* Records a fact about the run, such as its user or its id. */
  analyzer_status (*set_attribute)(analyzer_run* run, analyzer_text key, analyzer_text value);
  /* Records a configuration setting of the job. The host masks secrets. If the key ends in
   * "redaction.regex", the value is a regular expression for the names of secret settings. If it
   * ends in "redaction.string.regex", the host masks the expression's matches in all text. */
  analyzer_status (*set_setting)(analyzer_run* run, analyzer_text key, analyzer_text value);

  /* Returns the id of a text; equal texts get equal ids. It takes a lock, so cache frequent ids. */
  analyzer_name (*intern)(analyzer_run* run, analyzer_text text);
  analyzer_status (*add_events)(analyzer_sink* sink, const analyzer_event* events, size_t count);
  /* These are optional, before or after the events. The last description of a name wins. */
  analyzer_status (*describe_group)(analyzer_sink* sink, const analyzer_group* group);
  analyzer_status (*describe_resource)(analyzer_sink* sink, const analyzer_resource* resource);
} analyzer_event_api;

#endif
