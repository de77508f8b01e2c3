/* The common model: a run, its events, and the groups and resources that they belong to.
 * All times are nanoseconds. Pass them on as the input has them: the host warns of those that are
 * impossible, such as a negative duration, and takes them as null. */
#ifndef ANALYZER_ABI_EVENT_H
#define ANALYZER_ABI_EVENT_H

#include "base.h"
#include "metric.h"

/* A text that was interned in a run. 0 is none, which differs from the empty text. */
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
  /* It repeats an interval that another event covers, so it keeps no resource busy. */
  ANALYZER_EVENT_REPEAT = 1 << 0
};

/* Groups and resources are known by name, and exist once an event names them. */
typedef struct analyzer_event {
  size_t size;
  /* Required: "task" is what statistics cover, "marker" an instant, or any other. */
  analyzer_name kind;
  analyzer_name group;
  analyzer_name resource;
  analyzer_name sync; /* shared by the members of one collective operation */
  analyzer_text name; /* not interned, since most events have a name of their own */
  analyzer_optional start_ns;
  analyzer_optional duration_ns;
  analyzer_state status;
  analyzer_name reason; /* for a status other than ok */
  uint64_t flags;
  const analyzer_attribute* attributes;
  size_t attribute_count;
  const analyzer_measure* measures;
  size_t measure_count;
} analyzer_event;

/* A group's figures, where the input has no single events. They leave out nested groups. */
typedef struct analyzer_totals {
  size_t size;
  uint64_t of_tasks; /* not 0: the group is a row of `groups`; otherwise of `breakdown` */
  analyzer_optional count;
  analyzer_optional failed;
  analyzer_optional total_ns;
  analyzer_optional core_ns;
  analyzer_optional min_ns;
  analyzer_optional median_ns; /* the element at rank ceil(n / 2) */
  analyzer_optional max_ns;
} analyzer_totals;

/* A comparison pairs groups by their keys. A key may end in details, each after " @" and the least
 * stable last, and then in "#2", "#3"... where it recurs. Those may differ within a pair.
 *
 * The host understands two kinds. A "query" holds groups of tasks, at any depth. An "operator" is a
 * step of a plan: its parent is its query, or an operator that it is fused into; its label is its
 * type; its `inputs` are operators. It may have the metrics of metric.h and these attributes:
 *   role       scan, write, join, expand (makes several rows of one), filter (drops rows),
 *              aggregate, or subquery (feeds a value, and not rows). Any other is only shown.
 *   source     the table or path of a scan or write
 *   selection  equal for two scans of a source only if they read the same data; by default, their
 *              data_bytes and rows_out
 *   detail     its keys or condition, for people */
typedef struct analyzer_group {
  size_t size;
  analyzer_name name;  /* required */
  analyzer_name kind;  /* "stage", "query", "job type"... */
  analyzer_name label; /* what it does, for people; by default its name */
  analyzer_name key;   /* the same in another run of the same job; by default its name */
  analyzer_name parent;
  analyzer_state status;
  analyzer_optional submitted_ns;
  const analyzer_name* inputs; /* the groups that feed it */
  size_t input_count;
  const analyzer_attribute* attributes;
  size_t attribute_count;
  const analyzer_measure* measures;
  size_t measure_count;
  const analyzer_totals* totals;
  const analyzer_name* runs_in; /* of an operator: the groups whose tasks do its work */
  size_t runs_in_count;
} analyzer_group;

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
  analyzer_text label; /* for people, where the name is only an id */
} analyzer_resource;

enum { ANALYZER_OUTCOME_UNKNOWN = 0, ANALYZER_OUTCOME_SUCCEEDED = 1, ANALYZER_OUTCOME_FAILED = 2 };

enum {
  ANALYZER_CLOCK_RELATIVE = 0,    /* one clock with an arbitrary origin */
  ANALYZER_CLOCK_EPOCH = 1,       /* one clock that counts from 1970 */
  ANALYZER_CLOCK_PER_RESOURCE = 2 /* starts on different resources cannot be compared */
};

enum {
  /* Tasks are calls that hold other tasks, so their sum says nothing of how many ran at once. */
  ANALYZER_RUN_TASKS_NEST = 1 << 0
};

typedef struct analyzer_run_info {
  size_t size;
  const analyzer_entry* input; /* where it was read from; by default the unit's first entry */
  analyzer_text name;          /* by default that entry's */
  uint32_t clock;
  uint32_t outcome;
  analyzer_text cause;        /* of a failed outcome */
  analyzer_optional start_ns; /* by default the first event's start */
  analyzer_optional end_ns;   /* by default the last event's end */
  analyzer_optional wall_ns;  /* by default from start to end */
  uint64_t flags;
} analyzer_run_info;

typedef struct analyzer_event_api {
  size_t size;
  /* Only in `parse`, which opens one run or several. They end when it returns. */
  analyzer_run* (*open_run)(analyzer_call* call);
  /* The run's own sink. */
  analyzer_sink* (*sink)(analyzer_run* run);
  /* 0 when no output needs the common model, so that the plugin can spare the work. */
  int32_t (*wants_events)(analyzer_call* call);

  /* In these three, a later call replaces what an earlier one gave. */
  analyzer_status (*describe_run)(analyzer_run* run, const analyzer_run_info* info);
  /* A fact about the run, such as its user or its id. */
  analyzer_status (*set_attribute)(analyzer_run* run, analyzer_text key, analyzer_text value);
  /* A choice that the job was started with. The host masks secrets, and applies a regular
   * expression in a setting whose name ends in "redaction.regex" to names, and one in
   * "redaction.string.regex" to all text. */
  analyzer_status (*set_setting)(analyzer_run* run, analyzer_text key, analyzer_text value);

  /* Equal texts give equal names. It takes a lock: keep the names that are used often. */
  analyzer_name (*intern)(analyzer_run* run, analyzer_text text);
  analyzer_status (*add_events)(analyzer_sink* sink, const analyzer_event* events, size_t count);
  /* Optional, before or after the events. The last description of a name holds. */
  analyzer_status (*describe_group)(analyzer_sink* sink, const analyzer_group* group);
  analyzer_status (*describe_resource)(analyzer_sink* sink, const analyzer_resource* resource);
} analyzer_event_api;

#endif
