/* Diagnosis. The host's rules look for causes of lost time in the common model. A plugin may reword
 * their advice, turn off rules that make no sense for its format, and add its own findings. */
#ifndef ANALYZER_ABI_FINDING_H
#define ANALYZER_ABI_FINDING_H

#include "base.h"
#include "tuning.h"

enum { ANALYZER_SEVERITY_INFO = 0, ANALYZER_SEVERITY_WARNING = 1, ANALYZER_SEVERITY_CRITICAL = 2 };

typedef struct analyzer_finding {
  size_t size;
  /* Required. `analyzer help findings` lists the kinds in use, and later versions may add more. */
  analyzer_text kind;
  uint32_t severity;
  analyzer_text group;       /* empty if the finding is about no group */
  analyzer_text resource;    /* empty if it is about no resource */
  analyzer_optional cost_ns; /* how much wall time the problem cost */
  analyzer_text message;     /* required */
  analyzer_text advice;
  analyzer_facts evidence; /* if a kind has several causes, the fact "cause" names this one */
} analyzer_finding;

/* The argument of a plugin's `advise`: one of the host's findings, with the host's generic advice,
 * and the settings and attributes that `parse` recorded for the run and the group. */
typedef struct analyzer_case {
  size_t size;
  const analyzer_finding* finding;
  analyzer_facts settings;
  analyzer_facts run_attributes;
  analyzer_facts group_attributes;
  /* If `tune` gave one of this finding's suggestions another value, the host asks for advice again
   * with the final suggestions here, so that the advice can name those values. */
  analyzer_suggestions settled;
} analyzer_case;

#define ANALYZER_ABILITY_DIAGNOSIS "diagnosis"
typedef struct analyzer_diagnosis_api {
  size_t size;
  /* Turns off the host's findings of this kind for this run. An unknown kind is ignored. */
  analyzer_status (*waive_rule)(analyzer_run* run, analyzer_text kind);
  /* Adds a finding, which is ranked by its cost together with the host's findings. */
  analyzer_status (*add_finding)(analyzer_run* run, const analyzer_finding* finding);
  /* Only in `advise`: replaces the finding's advice. */
  analyzer_status (*give_advice)(analyzer_call* call, analyzer_text advice);
} analyzer_diagnosis_api;

#endif
