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

/* Declares a metric. The host's rules know the following names, but only with the unit shown:
 *   ns     cpu_time, gc_time, wait_time (wall time spent blocked), queue_time (before its start),
 *          setup_time, overhead_time (all of its duration that is not its own work), read_time,
 *          write_time, compute_time (in events with a sync id: its share of a step in lockstep)
 *   bytes  bytes_read, bytes_written, bytes_moved (between resources), spilled_bytes (on disk),
 *          peak_memory, requested_memory
 *   count  records_read, records_written
 *   cores  requested_cores
 * and for an operator:
 *   ns     operator_time (by its own timer, which may overlap others)
 *   bytes  data_bytes (of its files, or of what it sends)
 *   count  rows_in, rows_out, files
 */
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
