/* A plugin's own output: reports, which are typed tables, and the "classic" layout, which
 * reproduces the original tool's output as raw bytes. */
#ifndef ANALYZER_ABI_REPORT_H
#define ANALYZER_ABI_REPORT_H

#include "base.h"

enum {
  /* `--format=classic --report=NAME` can print this report alone. */
  ANALYZER_REPORT_HAS_CLASSIC = 1 << 0
};

/* Names are letters, digits, '_' and '-'. Reserved: overview, groups, breakdown, resources,
 * slowest, events, metrics, findings, failures, operators, critical_path, scaling, all, runs and
 * changes. */
typedef struct analyzer_report {
  size_t size;
  analyzer_text name;
  analyzer_text title;
  uint64_t flags;
} analyzer_report;

/* Any cell may be null, and a real column accepts integers too. The name "run" is reserved. */
typedef struct analyzer_column {
  size_t size;
  analyzer_text name;
  analyzer_text unit; /* as for a metric; may be empty */
  analyzer_type type;
} analyzer_column;

/* An id is valid within one run. 0 means no table. */
typedef uint32_t analyzer_table_id;

typedef struct analyzer_report_api {
  size_t size;
  /* Returns whether the user asked for this report; a plugin should build no others. This function,
   * `wants_classic` and `wants_events` work in `locate` and `parse`. */
  int32_t (*wants_report)(analyzer_call* call, analyzer_text name);
  /* Returns whether to write the classic layout instead of tables. If so, write it for the wanted
   * reports, or write the original tool's default output if no report is wanted. */
  int32_t (*wants_classic)(analyzer_call* call);

  /* Starts one of the reports that the descriptor declares. Call it once per report and run. */
  analyzer_table_id (*open_table)(analyzer_run* run, analyzer_text report,
                                  const analyzer_column* columns, size_t column_count);
  /* `cells` holds whole rows, one after another. */
  analyzer_status (*add_rows)(analyzer_sink* sink, analyzer_table_id table,
                              const analyzer_value* cells, size_t cell_count);
  /* Says why this input cannot supply a report, which may be the plugin's own or a common one. */
  analyzer_status (*mark_unavailable)(analyzer_run* run, analyzer_text report,
                                      analyzer_text reason);

  /* Appends to the classic layout. */
  analyzer_status (*write_classic)(analyzer_run* run, analyzer_text bytes);
  /* Appends to the file that the user named with `option`, an ANALYZER_OPTION_OUTPUT_PATH. If
   * `name` is not empty, the option is a folder and `name` a relative path inside it. Only one run
   * may write to a given file: a later run that names it gets an error, and writes no files. */
  analyzer_status (*write_classic_file)(analyzer_run* run, analyzer_text option, analyzer_text name,
                                        analyzer_text bytes);
} analyzer_report_api;

#endif
