/* Metrics: named, typed figures of an event, a group, a resource or the run. */
#ifndef ANALYZER_ABI_METRIC_H
#define ANALYZER_ABI_METRIC_H

#include "base.h"

/* An id is valid within one run. 0 means no metric. */
typedef uint32_t analyzer_metric_id;

enum {
  /* The metric is one of the disjoint parts that make up the time of its event or group. */
  ANALYZER_METRIC_PART_OF_TIME = 1 << 0,
  /* Summing the values makes no sense, as for a peak, a request or an index. */
  ANALYZER_METRIC_NOT_ADDITIVE = 1 << 1
};

/* Well-known metrics
 *
 * The host understands the following metrics, but only if both the name and the unit match. These
 * are metrics of events:
 *
 * - `cpu_time` (ns) is the processor time that the event used, summed over its cores. If it can
 *   miss some of the work, such as that of other threads or processes, set the run attribute
 *   `cpu_time_is_partial` to any value. The host then never advises fewer cores.
 * - `requested_cores` (cores) is how many cores it reserved. A task's core time is its duration
 *   times this figure, which defaults to 1. With `cpu_time`, it enables `overprovisioned` and
 *   `underprovisioned` findings. On a resource, it is the number of cores that the resource holds.
 * - `requested_memory` (bytes) is how much memory it reserved.
 * - `peak_memory` (bytes) is the most memory that it used. With `requested_memory`, it enables
 *   `overprovisioned` and `underprovisioned` findings. A resource that has a lifetime may have
 *   both metrics too. The host then judges all resources of its kind in one `overprovisioned`
 *   finding.
 * - `requested_time` (ns) is its time limit, which `analyzer tune` sizes.
 * - `requested_disk` (bytes) is how much scratch space it reserved.
 * - `disk_bytes` (bytes) is how much scratch space it used. With `requested_disk`, it enables
 *   `underprovisioned` findings.
 * - `self_time` (ns) is the part of its duration in which no task nested in it ran. The host then
 *   ranks tasks and groups by it.
 * - `gc_time` (ns) is the time spent collecting garbage. It enables `gc` findings.
 * - `spilled_bytes` (bytes) is the size on disk of the data that did not fit in memory. It enables
 *   `spill` findings.
 * - `bytes_read` (bytes), `records_read` (count) and `records_written` (count) are the size of a
 *   task's data. They let a `skew` finding tell a task with more data from one that is only slow.
 * - `input_bytes` (bytes) and `input_records` (count) are the part of its data that came from
 *   storage. `shuffle_read_bytes` (bytes) and `shuffle_write_bytes` (bytes) are what it read from
 *   other groups, and wrote for them. The screen shows them, and `analyzer compare` uses them.
 * - `bytes_written` (bytes) is the size of its output. It improves the cost of a `spill` finding.
 * - `overhead_time` (ns) is all of its duration that is not its own work. It lets a `tiny_tasks`
 *   finding measure the overhead instead of assuming it.
 * - `setup_time` (ns) is the part of its duration that it took to get ready. It stands in for
 *   `overhead_time` if the run lacks that metric.
 * - `queue_time` (ns) is how long it waited before its start. A short wait counts as overhead.
 * - `bytes_moved` (bytes) is the data that it sent between resources. On events whose resource is a
 *   link, it enables `slow_link` findings. Transfers are compared only with those that have the
 *   same group and the same value of the event attribute `transport`.
 * - `compute_time` (ns) is the time that a resource computed during one step that all resources
 *   take in lockstep. On events with a sync id, it enables `imbalance` findings.
 * - `wait_time` (ns), `read_time` (ns) and `write_time` (ns) are the usual names for the time spent
 *   blocked, reading and writing. `analyzer compare` explains changes with them.
 *
 * An event of the kind "step" is one rank's step in a training job. If it has `compute_time` and
 * `communication_time`, the report `wall_time` divides the steps, a late rank's finding says why
 * it is late, and the findings `idle_device`, `pipeline_bubble` and `exposed_communication` become
 * possible. The rest of its duration is free time. Give it the attribute `step` with its number,
 * unless it stands for a whole recording. If its `compute_time` may hold waiting for a collective,
 * set the run attribute `compute_time_includes_waits` to any value. These are its other metrics:
 *
 * - `communication_time` (ns) is the time in which it communicated and did not compute.
 * - `bubble_time` (ns) is the part of that time in which it waited for another pipeline stage.
 * - `overlapped_time` (ns) is the time in which it did both. A collective's task may have it too.
 * - `data_loading_time` (ns) and `copy_time` (ns) are the parts of the free time in which it
 *   waited for a batch, and in which it only copied memory.
 * - `longest_pause` (ns) is the longest stretch of the remaining free time. The event attribute
 *   `idle_in` names the part of the program that holds most of that remaining time.
 *
 * These are metrics of the operators in a query plan:
 *
 * - `operator_time` (ns) is the time on the operator's own timer, which may overlap other timers.
 * - `rows_in` (count) and `rows_out` (count) are the rows that it received from all its inputs, and
 *   the rows that it produced. They enable `row_explosion` findings.
 * - `data_bytes` (bytes) is the size of its files, or of the data that it sends.
 * - `memory_bytes` (bytes) is the uncompressed size of the rows that an exchange sends. It enables
 *   `missed_broadcast` findings.
 * - `partitions` (count) is how many of a table's partitions a scan read.
 * - `files` (count) is how many files it read or wrote. With `data_bytes`, it enables `small_files`
 *   findings. */

/* Declares a metric. */
typedef struct analyzer_metric {
  size_t size;
  analyzer_text name;
  analyzer_text unit; /* free text; "ns", "bytes" and "ratio" are shown in human units */
  analyzer_text description;
  analyzer_type type; /* ANALYZER_TYPE_INTEGER or ANALYZER_TYPE_REAL */
  uint32_t flags;
} analyzer_metric;

/* A metric's value. A real metric accepts integers too. A null value counts as left out. */
typedef struct analyzer_measure {
  analyzer_metric_id metric;
  analyzer_value value;
} analyzer_measure;

typedef struct analyzer_metric_api {
  size_t size;
  /* Declaring a name again returns the same id; the type and unit must then be the same. */
  analyzer_metric_id (*declare)(analyzer_run* run, const analyzer_metric* metric);
  /* Sets a metric's value for the run as a whole. */
  analyzer_status (*measure_run)(analyzer_sink* sink, const analyzer_measure* measure);
} analyzer_metric_api;

#endif
