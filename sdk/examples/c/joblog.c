/* An example plugin in C11 that uses only the C interface. It reads the file that GNU parallel
 * writes with --joblog. Each job is a task. Its group is its program, and its resource its host. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <analyzer/abi/plugin.h>

#define TEXT(literal) ((analyzer_text)ANALYZER_TEXT(literal))

static const char header[] =
    "Seq\tHost\tStarttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand";
enum { seq, host_name, start, runtime, sent, received, exit_value, signal_number, command, fields };

struct reader {
  const analyzer_host* host;
  const analyzer_entry* file;
  analyzer_run* run;
  analyzer_sink* sink;
  analyzer_name task;
  analyzer_metric_id bytes_moved;
  int64_t line;
};

static bool equals(analyzer_text a, analyzer_text b) {
  return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Removes and returns the start of `rest`, up to the separator or the end. */
static analyzer_text take(analyzer_text* rest, char separator) {
  const char* end = memchr(rest->data, separator, rest->size);
  const analyzer_text part = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
  const size_t used = part.size + (end ? 1 : 0);
  *rest = (analyzer_text){rest->data + used, rest->size - used};
  return part;
}

static analyzer_text without_indent(analyzer_text text) {
  while (text.size > 0 && text.data[0] == ' ') take(&text, ' ');
  return text;
}

/* Returns the number times 10^decimals. It works on the digits, so the result is exact. */
static analyzer_optional scaled(analyzer_text text, int decimals) {
  const analyzer_optional unknown = {0, 0};
  text = without_indent(text);
  const analyzer_text whole = take(&text, '.');
  if (whole.size == 0 || text.size > (size_t)decimals) return unknown;
  int64_t value = 0;
  for (size_t i = 0; i < whole.size + (size_t)decimals; ++i) {
    int digit = 0;
    if (i < whole.size) {
      digit = whole.data[i] - '0';
    } else if (i - whole.size < text.size) {
      digit = text.data[i - whole.size] - '0';
    }
    if (digit < 0 || digit > 9 || value > (INT64_MAX - digit) / 10) return unknown;
    value = value * 10 + digit;
  }
  return (analyzer_optional){value, 1};
}

static analyzer_name intern(const struct reader* reader, analyzer_text text) {
  return reader->host->event->intern(reader->run, text);
}

static void skip_line(const struct reader* reader, analyzer_text cause) {
  const analyzer_problem problem = {.size = sizeof problem,
                                    .file = reader->file,
                                    .line = {reader->line, 1},
                                    .cause = cause,
                                    .flags = ANALYZER_PROBLEM_INCOMPLETE};
  reader->host->warn(reader->sink, &problem);
}

/* A job that --timeout ends has the exit value -1 and a signal. */
static void set_status(const struct reader* reader, const analyzer_text* field,
                       analyzer_event* event) {
  const bool killed = !equals(field[signal_number], TEXT("0"));
  if (!killed && equals(field[exit_value], TEXT("0"))) return;
  const analyzer_text code = field[killed ? signal_number : exit_value];
  char reason[32];
  const int shown = code.size < 12 ? (int)code.size : 12;
  const int size =
      snprintf(reason, sizeof reason, "%s %.*s", killed ? "signal" : "exit code", shown, code.data);
  event->status = killed ? ANALYZER_STATE_KILLED : ANALYZER_STATE_FAILED;
  event->reason = intern(reader, (analyzer_text){reason, (size_t)size});
}

static void read_job(const struct reader* reader, analyzer_text line) {
  analyzer_text field[fields];
  for (int i = 0; i < command; ++i) field[i] = take(&line, '\t');
  field[command] = line = without_indent(line); /* it may hold tabs */

  const bool is_local = equals(field[host_name], TEXT(":"));
  analyzer_event event = {.size = sizeof event,
                          .kind = reader->task,
                          .name = field[command],
                          .start_ns = scaled(field[start], 9),
                          .duration_ns = scaled(field[runtime], 9)};
  if (!event.start_ns.known || !event.duration_ns.known || !scaled(field[signal_number], 0).known) {
    skip_line(reader, TEXT("skipped a line that is no job"));
    return;
  }
  event.group = intern(reader, take(&line, ' '));
  event.resource = intern(reader, is_local ? TEXT("localhost") : field[host_name]);
  set_status(reader, field, &event);

  const analyzer_optional bytes = scaled(field[sent], 0);
  const analyzer_measure measure = {reader->bytes_moved,
                                    {ANALYZER_TYPE_INTEGER, {.integer = bytes.value}}};
  event.measures = &measure;
  event.measure_count = bytes.known ? 1 : 0;
  /* A format with millions of events would hand them over in batches. */
  reader->host->event->add_events(reader->sink, &event, 1);
}

/* Reads the whole lines at the start of the buffer, and returns their size. */
static size_t read_lines(struct reader* reader, const char* buffer, size_t size) {
  analyzer_text rest = {buffer, size};
  while (memchr(rest.data, '\n', rest.size)) {
    analyzer_text line = take(&rest, '\n');
    ++reader->line;
    if (line.size > 0 && line.data[line.size - 1] == '\r') --line.size;
    /* Concatenated logs repeat the header. */
    if (line.size > 0 && !equals(line, (analyzer_text){header, sizeof header - 1})) {
      read_job(reader, line);
    }
  }
  return size - rest.size;
}

static analyzer_status fail(const analyzer_host* host, const analyzer_entry* file,
                            analyzer_text cause) {
  const analyzer_problem problem = {.size = sizeof problem, .file = file, .cause = cause};
  host->fail(&problem);
  return ANALYZER_UNUSABLE;
}

static analyzer_status read_stream(struct reader* reader, analyzer_stream* stream) {
  enum { step = 64 << 10 };
  char* buffer = NULL;
  size_t held = 0;
  analyzer_status status = ANALYZER_OK;
  for (size_t count = 1; status == ANALYZER_OK && count > 0;) {
    char* larger = realloc(buffer, held + step);
    if (!larger) {
      status = fail(reader->host, reader->file, TEXT("a line is too long for the memory"));
      break;
    }
    buffer = larger;
    status = reader->host->input->read(stream, buffer + held, step, &count);
    const size_t used = read_lines(reader, buffer, held + count);
    held += count - used;
    memmove(buffer, buffer + used, held);
  }
  free(buffer);
  ++reader->line;
  if (held > 0) skip_line(reader, TEXT("skipped a line that is cut off"));
  return status;
}

/* `found` says whether the file begins with the header. */
static analyzer_status find_header(const analyzer_host* host, analyzer_call* call,
                                   const analyzer_entry* file, bool* found) {
  *found = false;
  if (host->input->is_folder(file)) return ANALYZER_OK;
  analyzer_stream* stream = NULL;
  analyzer_status status = host->input->open(call, file, ANALYZER_OPEN_TEXT, &stream);
  if (status != ANALYZER_OK) return status;
  char first[sizeof header] = {0};
  size_t held = 0;
  for (size_t count = 1; status == ANALYZER_OK && count > 0 && held < sizeof header - 1;) {
    status = host->input->read(stream, first + held, sizeof header - 1 - held, &count);
    held += count;
  }
  host->input->close(stream);
  *found = strcmp(first, header) == 0;
  return status;
}

static int32_t probe(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry) {
  bool found = false;
  find_header(host, call, entry, &found);
  return found ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_NONE;
}

static analyzer_status parse(const analyzer_host* host, analyzer_call* call,
                             const analyzer_entry* const* entries, size_t count) {
  (void)count; /* 1, as this plugin has no `locate` */
  struct reader reader = {.host = host, .file = entries[0]};
  bool found = false;
  analyzer_status status = find_header(host, call, reader.file, &found);
  if (status != ANALYZER_OK) return status; /* the host has the reason already */
  if (!found) return fail(host, reader.file, TEXT("it lacks the header line of a job log"));

  reader.run = host->event->open_run(call);
  reader.sink = host->event->sink(reader.run);
  reader.task = intern(&reader, TEXT("task"));
  const analyzer_metric metric = {.size = sizeof metric,
                                  .name = ANALYZER_TEXT("bytes_moved"),
                                  .unit = ANALYZER_TEXT("bytes"),
                                  .description = ANALYZER_TEXT("Sent to the job's host"),
                                  .type = ANALYZER_TYPE_INTEGER};
  reader.bytes_moved = host->metric->declare(reader.run, &metric);
  const analyzer_run_info info = {.size = sizeof info, .clock = ANALYZER_CLOCK_EPOCH};
  host->event->describe_run(reader.run, &info);

  analyzer_stream* stream = NULL;
  status = host->input->open(call, reader.file, ANALYZER_OPEN_TEXT, &stream);
  if (status != ANALYZER_OK) return status;
  status = read_stream(&reader, stream);
  host->input->close(stream);
  return status;
}

const analyzer_plugin* analyzer_plugin_descriptor(void) {
  static const analyzer_plugin plugin = {
      .size = sizeof plugin,
      .interface_version = ANALYZER_INTERFACE_VERSION,
      .name = ANALYZER_TEXT("joblog"),
      .version = ANALYZER_TEXT("0.1.0"),
      .vendor = ANALYZER_TEXT("analyzer"),
      .summary = ANALYZER_TEXT("Job logs of GNU parallel"),
      .usage = ANALYZER_TEXT("INPUT is the FILE of `parallel --joblog FILE`."),
      .probe = probe,
      .parse = parse};
  return &plugin;
}
