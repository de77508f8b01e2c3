/* A plugin in plain C, without the SDK. It reads "plain", then a duration on each line. Its event
 * struct is shorter than the host's and its column struct longer, as if the interface had grown. */
#include <stdlib.h>
#include <string.h>

#include <analyzer/abi/plugin.h>

#ifndef NEEDED_VERSION
#define NEEDED_VERSION ANALYZER_INTERFACE_VERSION
#endif
#ifndef REPORT_NAME
#define REPORT_NAME "lines"
#endif
#ifndef OPTION_NAME
#define OPTION_NAME "unused"
#endif

enum { most_bytes = 256, most_events = 16 };

struct early_event {
  size_t size;
  analyzer_name kind, group, resource, sync;
  analyzer_text name;
  analyzer_optional start_ns, duration_ns;
};

struct later_column {
  analyzer_column known;
  int64_t added;
};

static analyzer_status read_all(const analyzer_host* host, analyzer_call* call,
                                const analyzer_entry* file, char* text) {
  analyzer_stream* stream = NULL;
  analyzer_status status = host->input->open(call, file, ANALYZER_OPEN_TEXT, &stream);
  if (status != ANALYZER_OK) return status;
  size_t count = 0;
  status = host->input->read(stream, text, most_bytes - 1, &count);
  host->input->close(stream);
  return status;
}

static int32_t probe(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry) {
  char text[most_bytes] = {0};
  if (host->input->is_folder(entry) || read_all(host, call, entry, text) != ANALYZER_OK) return 0;
  return strncmp(text, "plain\n", 6) == 0 ? ANALYZER_CONFIDENCE_LIKELY : 0;
}

static analyzer_status parse(const analyzer_host* host, analyzer_call* call,
                             const analyzer_entry* const* entries, size_t count) {
  char text[most_bytes] = {0};
  const analyzer_status status = read_all(host, call, entries[count - 1], text);
  if (status != ANALYZER_OK) return status;

  analyzer_run* run = host->event->open_run(call);
  analyzer_sink* sink = host->event->sink(run);
  struct early_event events[most_events];
  size_t found = 0;
  for (char* line = strchr(text, '\n'); line && line[1] && found < most_events;
       line = strchr(line + 1, '\n')) {
    events[found++] =
        (struct early_event){.size = sizeof events[0],
                             .kind = host->event->intern(run, (analyzer_text)ANALYZER_TEXT("task")),
                             .group = host->event->intern(run, (analyzer_text)ANALYZER_TEXT("all")),
                             .duration_ns = {strtoll(line + 1, NULL, 10), 1}};
  }
  host->event->add_events(sink, (const analyzer_event*)events, found);

  const struct later_column columns[] = {
      {{sizeof columns[0], ANALYZER_TEXT("lines"), ANALYZER_TEXT(""), ANALYZER_TYPE_INTEGER}, -1},
      {{sizeof columns[0], ANALYZER_TEXT("file"), ANALYZER_TEXT(""), ANALYZER_TYPE_TEXT}, -1}};
  const analyzer_value cells[] = {{ANALYZER_TYPE_INTEGER, {.integer = (int64_t)found}},
                                  {ANALYZER_TYPE_TEXT, {.text = host->input->name(entries[0])}}};
  const analyzer_table_id table = host->report->open_table(
      run, (analyzer_text)ANALYZER_TEXT(REPORT_NAME), &columns[0].known, 2);
  return host->report->add_rows(sink, table, cells, 2);
}

const analyzer_plugin* analyzer_plugin_descriptor(void) {
  static const analyzer_option option = {.size = sizeof option, .name = ANALYZER_TEXT(OPTION_NAME)};
  static const analyzer_report report = {.size = sizeof report, .name = ANALYZER_TEXT(REPORT_NAME)};
  static const analyzer_plugin plugin = {.size = sizeof plugin,
                                         .interface_version = NEEDED_VERSION,
                                         .name = ANALYZER_TEXT(PLUGIN_NAME),
                                         .options = &option,
                                         .option_count = 1,
                                         .reports = &report,
                                         .report_count = 1,
                                         .probe = probe,
                                         .parse = parse};
  return &plugin;
}
