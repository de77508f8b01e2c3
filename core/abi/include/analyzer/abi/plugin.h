/* What a plugin exports and what the host offers it. base.h states the rules. */
#ifndef ANALYZER_ABI_PLUGIN_H
#define ANALYZER_ABI_PLUGIN_H

#include "base.h"
#include "event.h"
#include "finding.h"
#include "input.h"
#include "metric.h"
#include "report.h"

enum {
  /* Something was lost, so the run's figures are partial. */
  ANALYZER_PROBLEM_INCOMPLETE = 1 << 0
};

/* Shown as "file: line 3, byte 120: cause: detail". The host counts warnings by cause and shows
 * the first few of each, so what varies belongs in `detail`. */
typedef struct analyzer_problem {
  size_t size;
  const analyzer_entry* file;
  analyzer_optional line;   /* from 1 */
  analyzer_optional offset; /* from 0, in the decoded stream */
  analyzer_text cause;
  analyzer_text detail;
  uint64_t flags;
} analyzer_problem;

/* The ability to parse one input on several threads. */
#define ANALYZER_ABILITY_PARALLEL "parallel"
typedef struct analyzer_parallel_api {
  size_t size;
  /* Calls `work` for each piece, with a sink of its own, and adds what these took to `sink` in
   * piece order, so that the result does not depend on threads. If pieces fail, it returns the
   * status of the first of them, whose `fail` holds. It does not nest. */
  analyzer_status (*parallel_for)(analyzer_sink* sink, size_t pieces,
                                  analyzer_status (*work)(void* state, size_t piece,
                                                          analyzer_sink* piece_sink),
                                  void* state);
} analyzer_parallel_api;

/* The ability to tell a plugin that starts threads of its own how many the user allows. */
#define ANALYZER_ABILITY_THREADS "threads"
typedef struct analyzer_threads_api {
  size_t size;
  /* With the calling one, so at least 1. It is 1 outside `parse` and within a piece. */
  uint32_t (*allowed)(analyzer_call* call);
} analyzer_threads_api;

/* The ability to tell a plugin that it need not read the details of events. */
#define ANALYZER_ABILITY_DETAILS "details"
typedef struct analyzer_details_api {
  size_t size;
  /* 0 when no output needs an event's name, resource or attributes, nor any of its measures but
   * `requested_cores`. The host then keeps none of these. */
  int32_t (*wanted)(analyzer_call* call);
} analyzer_details_api;

/* The user's bounds on an input, for a plugin that parses by itself. It refuses what goes beyond
 * one, with a message that names the flag. They never change within a process. */
#define ANALYZER_ABILITY_LIMITS "limits"
typedef struct analyzer_limits {
  size_t size;
  uint64_t nesting;      /* --max-nesting: levels of values within each other */
  uint64_t record_bytes; /* --max-record: a line, a string, or whatever else is held whole */
} analyzer_limits;

/* The host masks credentials in all that a plugin gives it. This ability is for a plugin that cuts,
 * splits or pads a text, after which the host could not recognise them. */
#define ANALYZER_ABILITY_SECRETS "secrets"
typedef struct analyzer_secrets_api {
  size_t size;
  /* The text with each credential replaced. `setting` names the setting whose value it is, or is
   * empty. The result is valid while `text` is, and until this thread calls again. */
  analyzer_text (*mask)(analyzer_text setting, analyzer_text text);
  /* Tells the host of a setting that the plugin does not pass to `set_setting`, or not with this
   * value. If it holds a secret, that is then masked wherever it recurs. */
  void (*learn)(analyzer_text setting, analyzer_text value);
} analyzer_secrets_api;

typedef struct analyzer_host {
  size_t size;
  uint32_t interface_version;
  const analyzer_input_api* input;
  const analyzer_event_api* event;
  const analyzer_metric_api* metric;
  const analyzer_report_api* report;
  /* The table of an optional ability, or null if this host lacks it. */
  const void* (*ability)(analyzer_text name);

  /* Whether the user gave one of the plugin's options. Of several values the last holds. */
  int32_t (*option)(analyzer_call* call, analyzer_text name, analyzer_text* value);
  /* Why this thread's last host call failed. Valid until its next one. */
  analyzer_text (*last_error)(void);
  /* Explains the status that this thread is about to return to the host. */
  void (*fail)(const analyzer_problem* problem);
  analyzer_status (*warn)(analyzer_sink* sink, const analyzer_problem* problem);

  /* Only in `resolve`: the path that the locator stands for. */
  analyzer_status (*resolve_to)(analyzer_call* call, analyzer_text path);
  /* Only in `locate`: one unit of work, which `parse` will get as these entries. */
  analyzer_status (*add_unit)(analyzer_call* call, const analyzer_entry* const* entries,
                              size_t count);
  /* In `locate` and `parse`: one of several inputs is unusable, and the call goes on without it. */
  analyzer_status (*reject)(analyzer_call* call, const analyzer_problem* problem);
} analyzer_host;

enum {
  ANALYZER_OPTION_IMPLIES_CLASSIC = 1 << 0,
  /* It stands in for INPUT: `locate` then adds the units. */
  ANALYZER_OPTION_NAMES_INPUT = 1 << 1,
  /* Its value is a path for `write_classic_file`. */
  ANALYZER_OPTION_OUTPUT_PATH = 1 << 2,
  /* Accepted for the sake of old scripts; help only names it. */
  ANALYZER_OPTION_IGNORED = 1 << 3,
  /* It shapes only the plugin's own reports or classic layout; without those the host says so. */
  ANALYZER_OPTION_OWN_OUTPUT_ONLY = 1 << 4
};

typedef struct analyzer_option {
  size_t size;
  analyzer_text name;       /* without dashes */
  analyzer_text aliases;    /* other spellings, joined by commas */
  analyzer_text value_name; /* such as "PATH"; empty for a switch */
  analyzer_text choices;    /* the values allowed, joined by commas; empty for any */
  analyzer_text help;
  uint64_t flags;
} analyzer_option;

/* What `probe` returns, or any number between. The greatest wins; none counts for more than 100. */
enum {
  /* The plugin is at fault, as `fail` explains, and the host goes on without it. A file that cannot
   * be read is no reason for this. */
  ANALYZER_CONFIDENCE_DEFECT = -1,
  ANALYZER_CONFIDENCE_NONE = 0,
  /* Up to here it counts only for an INPUT itself, not for what lies in a folder. It suits a file
   * that the plugin knows but cannot use, where `parse` can say what to do instead. In a
   * folder, a file with exactly this confidence gets a warning. */
  ANALYZER_CONFIDENCE_RELATED = 10,
  ANALYZER_CONFIDENCE_WEAK = 25,
  ANALYZER_CONFIDENCE_LIKELY = 60,
  ANALYZER_CONFIDENCE_CERTAIN = 100
};

enum {
  /* `probe` claimed nothing in this INPUT, but the user named the plugin. */
  ANALYZER_CLAIM_FORCED = 1 << 0,
  /* The INPUT is a collection of many runs, so sharing it is no reason to join two claims. */
  ANALYZER_CLAIM_IN_FLEET = 1 << 1
};

typedef struct analyzer_claim {
  size_t size;
  const analyzer_entry* entry;
  analyzer_text input; /* the INPUT in which it was found, as typed */
  uint64_t flags;
} analyzer_claim;

enum { ANALYZER_PLUGIN_HAS_CLASSIC = 1 << 0 };

/* The descriptor and all that it points to live as long as the library. */
typedef struct analyzer_plugin {
  size_t size;
  uint32_t interface_version; /* the least that it needs, usually ANALYZER_INTERFACE_VERSION */
  uint32_t flags;
  analyzer_text name; /* letters, digits, '_' and '-' */
  analyzer_text version;
  analyzer_text vendor;
  analyzer_text summary; /* one line: what it reads */
  analyzer_text usage;   /* what INPUT may be, and how to get one */
  const analyzer_option* options;
  size_t option_count;
  const analyzer_report* reports;
  size_t report_count;

  /* Required. How sure the plugin is that a file or folder is its own. It must have no effects, and
   * should read 1 MiB at most. See `owns` for what lies in a folder that it claims. */
  int32_t (*probe)(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry);
  /* Required. Reads one unit. Under `--plugin` it also gets an INPUT in which `probe` claimed
   * nothing, so that it can say exactly what is wrong with it. */
  analyzer_status (*parse)(const analyzer_host* host, analyzer_call* call,
                           const analyzer_entry* const* entries, size_t count);
  /* Optional. Merges, filters or adds to the claims, with `add_unit`. Without it each claim is a
   * unit. */
  analyzer_status (*locate)(const analyzer_host* host, analyzer_call* call,
                            const analyzer_claim* claims, size_t count);
  /* Optional. Gets an INPUT that is no path, such as "file:jobstore". It calls `resolve_to`, or
   * fails with advice, or does neither if the text means nothing to it. */
  analyzer_status (*resolve)(const analyzer_host* host, analyzer_call* call, analyzer_text locator);
  /* Optional. Gets each of the host's findings after `parse`, and may call `give_advice`. */
  analyzer_status (*advise)(const analyzer_host* host, analyzer_call* call,
                            const analyzer_case* found);

  /* Optional. Gets each entry of a folder that `probe` has claimed, and gives 0 for one that is no
   * part of that run. The host looks for further runs in those. Without it, it looks in none. */
  int32_t (*owns)(const analyzer_host* host, analyzer_call* call, const analyzer_entry* folder,
                  const analyzer_entry* entry);

  /* Optional. As `probe`, but only for a file that no plugin has claimed, and it may read all of
   * it. It is for a format whose mark can lie beyond the first MiB. */
  int32_t (*probe_further)(const analyzer_host* host, analyzer_call* call,
                           const analyzer_entry* file);
} analyzer_plugin;

/* The one symbol that a plugin exports. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((visibility("default"))) const analyzer_plugin*
    analyzer_plugin_descriptor(void);

#endif
