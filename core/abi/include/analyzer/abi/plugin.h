/* What a plugin exports and what the host offers it. base.h states the rules. */
#ifndef ANALYZER_ABI_PLUGIN_H
#define ANALYZER_ABI_PLUGIN_H

#include "base.h"
#include "event.h"
#include "finding.h"
#include "input.h"
#include "metric.h"
#include "report.h"
#include "tuning.h"

enum {
  /* Something was lost, so the run's figures are partial. */
  ANALYZER_PROBLEM_INCOMPLETE = 1 << 0
};

/* An error or warning, shown as "file: line 3, byte 120: cause: detail". The host counts warnings
 * by cause and shows only the first few of each, so put text that varies in `detail`. */
typedef struct analyzer_problem {
  size_t size;
  const analyzer_entry* file;
  analyzer_optional line;   /* from 1 */
  analyzer_optional offset; /* from 0, in the decoded stream */
  analyzer_text cause;
  analyzer_text detail;
  uint64_t flags;
} analyzer_problem;

/* An "ability" is an optional table of the host, which `analyzer_host.ability` finds by name. This
 * ability parses one input on several threads. */
#define ANALYZER_ABILITY_PARALLEL "parallel"
typedef struct analyzer_parallel_api {
  size_t size;
  /* Calls `work` for each piece, with a separate sink, and then adds the contents of those sinks to
   * `sink` in piece order, so that the result does not depend on the threads. If pieces fail, it
   * returns the status and keeps the `fail` message of the first. Calls cannot be nested. */
  analyzer_status (*parallel_for)(analyzer_sink* sink, size_t pieces,
                                  analyzer_status (*work)(void* state, size_t piece,
                                                          analyzer_sink* piece_sink),
                                  void* state);
} analyzer_parallel_api;

/* Tells a plugin that starts its own threads how many threads the user allows. */
#define ANALYZER_ABILITY_THREADS "threads"
typedef struct analyzer_threads_api {
  size_t size;
  /* The count includes the calling thread. It is 1 outside `parse`, and inside `parallel_for`. */
  uint32_t (*allowed)(analyzer_call* call);
} analyzer_threads_api;

/* Tells a plugin whether it can skip reading the details of events. */
#define ANALYZER_ABILITY_DETAILS "details"
typedef struct analyzer_details_api {
  size_t size;
  /* Returns 0 if no output needs an event's name, resource or attributes, or any measure other than
   * `requested_cores`. The host then discards these details. */
  int32_t (*wanted)(analyzer_call* call);
} analyzer_details_api;

/* The user's limits on input, for a plugin with its own parser. The plugin should refuse input that
 * exceeds a limit, with a message that names the flag. Limits never change within a process. */
#define ANALYZER_ABILITY_LIMITS "limits"
typedef struct analyzer_limits {
  size_t size;
  uint64_t nesting; /* --max-nesting: how deeply values may be nested */
  /* --max-record: the size of a line, string or other item held in memory */
  uint64_t record_bytes;
} analyzer_limits;

/* The host masks credentials in everything that a plugin passes to it, but it cannot recognise them
 * in a text that was cut, split or padded. A plugin uses this ability to mask such text first. */
#define ANALYZER_ABILITY_SECRETS "secrets"
typedef struct analyzer_secrets_api {
  size_t size;
  /* Returns the text with each credential replaced. If the text is a setting's value, `setting` is
   * that setting's name; otherwise it is empty. The result is valid as long as `text` is, and until
   * this thread calls `mask` again. */
  analyzer_text (*mask)(analyzer_text setting, analyzer_text text);
  /* Tells the host about a setting that the plugin does not pass to `set_setting`, or passes with
   * another value. If the value contains a secret, the host masks that secret everywhere. */
  void (*learn)(analyzer_text setting, analyzer_text value);
} analyzer_secrets_api;

enum {
  /* The input does not say whether the job has ended. */
  ANALYZER_RUN_STATE_UNKNOWN = 0,
  ANALYZER_RUN_STATE_RUNNING = 1,
  /* If the run is also incomplete, the host gives the job a few seconds to finish its files. */
  ANALYZER_RUN_STATE_ENDED = 2
};

/* Serves `analyzer --watch`, which parses an input again whenever it has changed. Once the job has
 * ended, a last and ordinary `parse` gives the result. event.h says how to describe the tasks that
 * have yet to end. */
#define ANALYZER_ABILITY_WATCH "watch"
typedef struct analyzer_watch_api {
  size_t size;
  /* Returns 1 in `locate` and `parse` if the job may still be writing the input. The plugin should
   * then leave out a last record that is cut off, and not warn of it or of the missing end. */
  int32_t (*is_watched)(analyzer_call* call);
  /* Says whether the job has ended. Without this call, it has ended once its outcome is known. */
  analyzer_status (*set_state)(analyzer_run* run, uint32_t state);
} analyzer_watch_api;

typedef struct analyzer_host {
  size_t size;
  uint32_t interface_version;
  const analyzer_input_api* input;
  const analyzer_event_api* event;
  const analyzer_metric_api* metric;
  const analyzer_report_api* report;
  /* Returns the table of an optional ability, or null if this host lacks it. */
  const void* (*ability)(analyzer_text name);

  /* Returns whether the user gave this plugin option, and stores its last value in `value`. */
  int32_t (*option)(analyzer_call* call, analyzer_text name, analyzer_text* value);
  /* Returns why this thread's last host call failed. The text is valid until the next host call. */
  analyzer_text (*last_error)(void);
  /* Records the error message for the failure status that this thread is about to return. */
  void (*fail)(const analyzer_problem* problem);
  analyzer_status (*warn)(analyzer_sink* sink, const analyzer_problem* problem);

  /* Only in `resolve`: reports the path that the locator stands for. */
  analyzer_status (*resolve_to)(analyzer_call* call, analyzer_text path);
  /* Only in `locate`: adds a unit of work. One call of `parse` will receive these entries. */
  analyzer_status (*add_unit)(analyzer_call* call, const analyzer_entry* const* entries,
                              size_t count);
  /* In `locate` and `parse`: reports an unusable input, while the call continues with the rest. */
  analyzer_status (*reject)(analyzer_call* call, const analyzer_problem* problem);
} analyzer_host;

enum {
  /* Giving the option selects the classic layout, which is the original tool's output. */
  ANALYZER_OPTION_IMPLIES_CLASSIC = 1 << 0,
  /* The option names the input, so the user need give no other. `locate` must then add the
   * units. */
  ANALYZER_OPTION_NAMES_INPUT = 1 << 1,
  /* The option's value is a path for `write_classic_file`. */
  ANALYZER_OPTION_OUTPUT_PATH = 1 << 2,
  /* The option is accepted only so that old scripts keep working. Help lists just its name. */
  ANALYZER_OPTION_IGNORED = 1 << 3,
  /* The option affects only the plugin's own reports or classic layout. The host tells a user who
   * gives it when neither is shown. */
  ANALYZER_OPTION_OWN_OUTPUT_ONLY = 1 << 4
};

/* Names are letters, digits, '_' and '-'. Reserved: plugin, plugin-dir, report, list-reports,
 * format, output, order-by, limit, strict, jobs, in-process, plugin-timeout, max-memory, help,
 * version, h, j and o. */
typedef struct analyzer_option {
  size_t size;
  analyzer_text name;       /* without dashes */
  analyzer_text aliases;    /* other spellings, joined by commas */
  analyzer_text value_name; /* such as "PATH"; empty for a switch */
  analyzer_text choices;    /* the values allowed, joined by commas; empty for any */
  analyzer_text help;
  uint64_t flags;
} analyzer_option;

/* What `probe` returns. Any number in between is allowed too, and values above 100 count as 100.
 * The plugin with the highest confidence gets the input, and a tie is an error. */
enum {
  /* The plugin has a bug, and the host continues without it. A C plugin describes the bug with
   * `fail`, and the C++ SDK returns this for an unexpected exception. Do not return it for a file
   * that cannot be read. */
  ANALYZER_CONFIDENCE_DEFECT = -1,
  /* The entry is not in this format, or it cannot be read. */
  ANALYZER_CONFIDENCE_NONE = 0,
  /* The plugin recognises the file but cannot use it, and `parse` will say what to pass instead. A
   * confidence up to this value counts only if the user named the file itself. If the host finds
   * the file in a folder it skips it, with a warning if the confidence is exactly this value. */
  ANALYZER_CONFIDENCE_RELATED = 10,
  /* There is only a hint, such as the file's name. A plugin that is the last resort for a whole
   * family of formats should return less than this. */
  ANALYZER_CONFIDENCE_WEAK = 25,
  /* The content has the format's usual shape. */
  ANALYZER_CONFIDENCE_LIKELY = 60,
  /* The content has a mark that only this format has. */
  ANALYZER_CONFIDENCE_CERTAIN = 100
};

enum {
  /* `probe` claimed nothing in this INPUT, but the user named the plugin. */
  ANALYZER_CLAIM_FORCED = 1 << 0,
  /* The INPUT contains many runs, so do not merge two claims merely because they share it. */
  ANALYZER_CLAIM_IN_FLEET = 1 << 1
};

/* A file or folder that the host has assigned to this plugin, usually because of `probe`. */
typedef struct analyzer_claim {
  size_t size;
  const analyzer_entry* entry;
  analyzer_text input; /* the INPUT in which it was found, as typed */
  uint64_t flags;
} analyzer_claim;

enum { ANALYZER_PLUGIN_HAS_CLASSIC = 1 << 0 };

/* Describes a plugin. It, and all that it points to, must live as long as the library. */
typedef struct analyzer_plugin {
  size_t size;
  /* The oldest version that the plugin works with, usually ANALYZER_INTERFACE_VERSION. */
  uint32_t interface_version;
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

  /* Required. Returns how sure the plugin is that it can read a file or folder. It must have no
   * side effects, and should read at most 1 MiB. See `owns` for a claimed folder's contents. */
  int32_t (*probe)(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry);
  /* Required. Reads one unit of work. With `--plugin`, it also receives an INPUT in which `probe`
   * claimed nothing, so that it can say exactly what is wrong with that input. */
  analyzer_status (*parse)(const analyzer_host* host, analyzer_call* call,
                           const analyzer_entry* const* entries, size_t count);
  /* Optional. Turns claims into units of work by calling `add_unit`; it may merge, drop or add
   * entries. Without `locate`, each claim is one unit. */
  analyzer_status (*locate)(const analyzer_host* host, analyzer_call* call,
                            const analyzer_claim* claims, size_t count);
  /* Optional. Receives an INPUT that is not a path, such as "file:jobstore". It calls `resolve_to`,
   * or fails with advice, or does neither if it does not recognise the text. */
  analyzer_status (*resolve)(const analyzer_host* host, analyzer_call* call, analyzer_text locator);
  /* Optional. Receives each of the host's findings after `parse`, and may call `give_advice` and
   * `suggest`. */
  analyzer_status (*advise)(const analyzer_host* host, analyzer_call* call,
                            const analyzer_case* found);

  /* Optional. Receives each entry of a claimed folder, and returns 0 if the entry is not part of
   * that run. The host searches such entries for more runs. Without `owns`, it searches none. */
  int32_t (*owns)(const analyzer_host* host, analyzer_call* call, const analyzer_entry* folder,
                  const analyzer_entry* entry);

  /* Optional. Like `probe`, but called only for a file that no plugin has claimed, and allowed to
   * read the whole file. Use it if a format may be recognisable only after the first MiB. */
  int32_t (*probe_further)(const analyzer_host* host, analyzer_call* call,
                           const analyzer_entry* file);

  /* Optional. Receives all the suggestions for a job, among which a setting may recur, and calls
   * `suggest` for each final one. It may change, drop and add suggestions. Without `tune`, the
   * greatest value of each setting wins, and a decrease needs the support of every run. */
  analyzer_status (*tune)(const analyzer_host* host, analyzer_call* call,
                          const analyzer_tuning* tuning);
  /* Optional. Calls `write` with the final suggestions in the system's own syntax. The texts that
   * it receives have no line breaks or other control characters, but they come from an input, so it
   * must quote or check each that it writes outside a comment. A request that stays as it is for
   * lack of a measurement is listed too, with no samples. Without it, the host writes TOML. */
  analyzer_status (*write_settings)(const analyzer_host* host, analyzer_call* call,
                                    const analyzer_tuning* tuning);

  /* Optional. The name of the plugin that reads a batch system's records of this plugin's tasks. If
   * the user gives inputs of both, each task that has the attribute `batch_job_id` gets the
   * requests and the usage that it lacks from the task of that name. */
  analyzer_text completed_by;
} analyzer_plugin;

/* The one symbol that a plugin exports. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((visibility("default"))) const analyzer_plugin*
    analyzer_plugin_descriptor(void);

#endif
