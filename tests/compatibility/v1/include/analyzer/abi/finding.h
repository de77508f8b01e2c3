/* Diagnosis. The host's rules find causes in the common model. A plugin may word the advice, turn
 * off rules that make no sense for its format, and add findings of its own. */
#ifndef ANALYZER_ABI_FINDING_H
#define ANALYZER_ABI_FINDING_H

#include "base.h"

enum { ANALYZER_SEVERITY_INFO = 0, ANALYZER_SEVERITY_WARNING = 1, ANALYZER_SEVERITY_CRITICAL = 2 };

/* A named integer, real or text. */
typedef struct analyzer_fact {
  analyzer_text name;
  analyzer_value value;
} analyzer_fact;

typedef struct analyzer_facts {
  const analyzer_fact* items;
  size_t count;
} analyzer_facts;

typedef struct analyzer_finding {
  size_t size;
  /* Required. The host's are failures, slow_resource, slow_link, imbalance, row_explosion,
   * repeated_work, small_files, tiny_tasks, skew, spill, gc, idle and overprovisioned. Later hosts
   * have more. */
  analyzer_text kind;
  uint32_t severity;
  analyzer_text group;       /* empty for none */
  analyzer_text resource;    /* likewise */
  analyzer_optional cost_ns; /* of the wall time */
  analyzer_text message;     /* required */
  analyzer_text advice;
  analyzer_facts evidence; /* where a kind has several, the text "cause" says which this is */
} analyzer_finding;

/* What a plugin's `advise` gets: one of the host's findings, with advice that fits any format, and
 * what `parse` said of its run. */
typedef struct analyzer_case {
  size_t size;
  const analyzer_finding* finding;
  analyzer_facts settings;
  analyzer_facts run_attributes;
  analyzer_facts group_attributes;
} analyzer_case;

#define ANALYZER_ABILITY_DIAGNOSIS "diagnosis"
typedef struct analyzer_diagnosis_api {
  size_t size;
  /* The host raises no finding of this kind in this run. It ignores a kind that it does not know.
   */
  analyzer_status (*waive_rule)(analyzer_run* run, analyzer_text kind);
  /* It is ranked among the host's by its cost. */
  analyzer_status (*add_finding)(analyzer_run* run, const analyzer_finding* finding);
  /* Only in `advise`: replaces the finding's advice. */
  analyzer_status (*give_advice)(analyzer_call* call, analyzer_text advice);
} analyzer_diagnosis_api;

#endif
