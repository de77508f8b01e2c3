/* A plugin of interface version 1. It calls every host function and fills every member, so that
 * its output shows any that has moved. Like the headers beside it, it never changes. */
#include <stdio.h>
#include <string.h>

#include <analyzer/abi/plugin.h>

#define TEXT(literal) ((analyzer_text)ANALYZER_TEXT(literal))
#define KNOWN(figure) ((analyzer_optional){figure, 1})
#define NAME(literal) host->event->intern(run, TEXT(literal))
#define INTEGER(figure) ((analyzer_value){ANALYZER_TYPE_INTEGER, {.integer = (int64_t)(figure)}})

/* With GROWN, the headers have a further member in each struct, which the host must pass over. */
#ifdef GROWN
#define SIZED(type) .size = sizeof(type), .later = {-1, -1, -1}
#else
#define SIZED(type) .size = sizeof(type)
#endif

struct piece_state {
  const analyzer_host* host;
  analyzer_table_id table;
};

static int32_t probe(const analyzer_host* host, analyzer_call* call, const analyzer_entry* entry) {
  const int ours = host->input->is_folder(entry) && host->input->find(call, entry, TEXT("v1.txt"));
  return ours ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_NONE;
}

static analyzer_status resolve(const analyzer_host* host, analyzer_call* call,
                               analyzer_text locator) {
  if (locator.size < 3 || memcmp(locator.data, "v1:", 3) != 0) return ANALYZER_OK;
  return host->resolve_to(call, (analyzer_text){locator.data + 3, locator.size - 3});
}

static analyzer_status locate(const analyzer_host* host, analyzer_call* call,
                              const analyzer_claim* claims, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const analyzer_claim* claim = (const analyzer_claim*)((const char*)claims + i * claims->size);
    const analyzer_entry* again = host->input->at_path(call, host->input->path(claim->entry));
    const analyzer_problem problem = {SIZED(analyzer_problem), .file = claim->entry,
                                      .cause = TEXT("rejected"), .detail = claim->input};
    if (claim->flags & (ANALYZER_CLAIM_FORCED | ANALYZER_CLAIM_IN_FLEET)) {
      host->reject(call, &problem);
    } else {
      host->add_unit(call, &again, 1);
    }
  }
  return ANALYZER_OK;
}

static void add_events(const analyzer_host* host, analyzer_run* run, analyzer_measure measure) {
  const analyzer_attribute attribute = {NAME("colour"), NAME("blue")};
  const analyzer_event events[] = {
      {SIZED(analyzer_event), .kind = NAME("task"), .group = NAME("map"), .resource = NAME("n1"),
       .sync = NAME("s"), .name = TEXT("first"), .start_ns = KNOWN(11), .duration_ns = KNOWN(12),
       .status = ANALYZER_STATE_KILLED, .reason = NAME("late"), .flags = ANALYZER_EVENT_REPEAT,
       .attributes = &attribute, .attribute_count = 1, .measures = &measure, .measure_count = 1},
      {SIZED(analyzer_event), .kind = NAME("task"), .group = NAME("map"), .resource = NAME("n1"),
       .start_ns = KNOWN(30), .duration_ns = KNOWN(20), .status = ANALYZER_STATE_FAILED}};
  host->event->add_events(host->event->sink(run), events, 2);
}

static void add_model(const analyzer_host* host, analyzer_run* run, const analyzer_entry* file) {
  analyzer_sink* sink = host->event->sink(run);
  const analyzer_metric metric = {
      SIZED(analyzer_metric),        .name = TEXT("peak_memory"),
      .unit = TEXT("bytes"),         .description = TEXT("Peak"),
      .type = ANALYZER_TYPE_INTEGER, .flags = ANALYZER_METRIC_NOT_ADDITIVE};
  const analyzer_measure measure = {host->metric->declare(run, &metric), INTEGER(77)};
  host->metric->measure_run(sink, &measure);
  add_events(host, run, measure);

  const analyzer_name input = NAME("map");
  const analyzer_attribute attribute = {NAME("size"), NAME("large")};
  const analyzer_totals totals = {
      SIZED(analyzer_totals), .of_tasks = 1,          .count = KNOWN(3),
      .failed = KNOWN(1),     .total_ns = KNOWN(60),  .core_ns = KNOWN(120),
      .min_ns = KNOWN(10),    .median_ns = KNOWN(20), .max_ns = KNOWN(30)};
  const analyzer_group group = {SIZED(analyzer_group),
                                .name = NAME("reduce"),
                                .kind = NAME("stage"),
                                .label = NAME("Sum"),
                                .key = NAME("r"),
                                .parent = NAME("job"),
                                .status = ANALYZER_STATE_UNFINISHED,
                                .submitted_ns = KNOWN(5),
                                .inputs = &input,
                                .input_count = 1,
                                .attributes = &attribute,
                                .attribute_count = 1,
                                .measures = &measure,
                                .measure_count = 1,
                                .totals = &totals};
  host->event->describe_group(sink, &group);
  const analyzer_resource resource = {
      SIZED(analyzer_resource), .name = NAME("n1"),   .kind = NAME("link"), .parent = NAME("rack"),
      .from = NAME("a"),        .to = NAME("b"),      .slots = KNOWN(2),    .start_ns = KNOWN(10),
      .end_ns = KNOWN(50),      .measures = &measure, .measure_count = 1,   .label = TEXT("Node")};
  host->event->describe_resource(sink, &resource);
  const analyzer_run_info info = {SIZED(analyzer_run_info),
                                  .input = file,
                                  .name = TEXT("named"),
                                  .clock = ANALYZER_CLOCK_EPOCH,
                                  .outcome = ANALYZER_OUTCOME_FAILED,
                                  .cause = TEXT("why"),
                                  .start_ns = KNOWN(1),
                                  .end_ns = KNOWN(99),
                                  .wall_ns = KNOWN(90),
                                  .flags = ANALYZER_RUN_TASKS_NEST};
  host->event->describe_run(run, &info);
  host->event->set_attribute(run, TEXT("user"), TEXT("etl"));
}

static void add_diagnosis(const analyzer_host* host, analyzer_call* call, analyzer_run* run) {
  const analyzer_name stage = NAME("map");
  const analyzer_attribute attribute = {NAME("phase"), NAME("early")};
  const analyzer_group groups[] = {
      {SIZED(analyzer_group), .name = stage, .attributes = &attribute, .attribute_count = 1},
      {SIZED(analyzer_group), .name = NAME("scan"), .kind = NAME("operator"), .runs_in = &stage,
       .runs_in_count = 1}};
  for (int i = 0; i < 2; ++i) host->event->describe_group(host->event->sink(run), &groups[i]);

  const analyzer_threads_api* threads = host->ability(TEXT(ANALYZER_ABILITY_THREADS));
  const analyzer_details_api* details = host->ability(TEXT(ANALYZER_ABILITY_DETAILS));
  const analyzer_limits* limits = host->ability(TEXT(ANALYZER_ABILITY_LIMITS));
  const analyzer_fact facts[] = {{TEXT("threads"), INTEGER(threads->allowed(call))},
                                 {TEXT("details"), INTEGER(details->wanted(call))},
                                 {TEXT("nesting"), INTEGER(limits->nesting)},
                                 {TEXT("record_bytes"), INTEGER(limits->record_bytes)}};
  const analyzer_finding finding = {
      SIZED(analyzer_finding),  .kind = TEXT("its_own"),    .severity = ANALYZER_SEVERITY_WARNING,
      .group = TEXT("map"),     .resource = TEXT("n1"),     .cost_ns = KNOWN(9),
      .message = TEXT("Seen."), .advice = TEXT("Mend it."), .evidence = {facts, 4}};
  const analyzer_diagnosis_api* diagnosis = host->ability(TEXT(ANALYZER_ABILITY_DIAGNOSIS));
  diagnosis->waive_rule(run, TEXT("idle"));
  diagnosis->add_finding(run, &finding);
}

/* The advice repeats what it was told. */
static analyzer_status advise(const analyzer_host* host, analyzer_call* call,
                              const analyzer_case* found) {
  const analyzer_finding* finding = found->finding;
  const analyzer_text setting = found->settings.items[0].value.as.text;
  const analyzer_text attribute = found->run_attributes.items[0].name;
  char advice[100];
  const int size =
      snprintf(advice, sizeof advice, "%.*s %d %.*s %.*s %zu", (int)finding->kind.size,
               finding->kind.data, (int)finding->severity, (int)setting.size, setting.data,
               (int)attribute.size, attribute.data, found->group_attributes.count);
  const analyzer_diagnosis_api* diagnosis = host->ability(TEXT(ANALYZER_ABILITY_DIAGNOSIS));
  return diagnosis->give_advice(call, (analyzer_text){advice, (size_t)size});
}

static analyzer_status add_piece(void* opaque, size_t piece, analyzer_sink* sink) {
  const struct piece_state* state = opaque;
  const analyzer_value cells[] = {{ANALYZER_TYPE_BOOLEAN, {.integer = 1}},
                                  {ANALYZER_TYPE_REAL, {.real = (double)piece + 0.5}},
                                  {ANALYZER_TYPE_NULL, {0}}};
  return state->host->report->add_rows(sink, state->table, cells, 3);
}

/* What the input functions say of the folder and its file. */
static analyzer_text look(const analyzer_host* host, analyzer_call* call,
                          const analyzer_entry* file) {
  static char seen[100];
  const analyzer_input_api* input = host->input;
  const analyzer_entry* const* children = NULL;
  size_t count = 0;
  input->list(call, input->parent(call, file), &children, &count);
  char first[4] = "";
  char last[4] = "";
  size_t read = 0;
  analyzer_stream* stream = NULL;
  input->open(call, file, ANALYZER_OPEN_TEXT, &stream);
  input->read(stream, first, 3, &read);
  input->read_at(stream, (uint64_t)input->seekable_bytes(stream).value - 3, last, 3, &read);
  input->close(stream);
  const analyzer_text name = input->name(children[0]);
  const int size = snprintf(seen, sizeof seen, "%zu %.*s %d %d %s %s", count, (int)name.size,
                            name.data, (int)input->stored_bytes(file).value,
                            (int)(input->modified_ns(file).value / 1000000000), first, last);
  return (analyzer_text){seen, (size_t)size};
}

static void add_table(const analyzer_host* host, analyzer_run* run, analyzer_text seen) {
  const analyzer_column columns[] = {
      {SIZED(analyzer_column), .name = TEXT("piece"), .type = ANALYZER_TYPE_BOOLEAN},
      {SIZED(analyzer_column), .name = TEXT("figure"), .unit = TEXT("ratio"),
       .type = ANALYZER_TYPE_REAL},
      {SIZED(analyzer_column), .name = TEXT("seen"), .type = ANALYZER_TYPE_TEXT}};
  struct piece_state state = {host, host->report->open_table(run, TEXT("own"), columns, 3)};
  const analyzer_value cells[] = {
      {ANALYZER_TYPE_BOOLEAN, {.integer = 0}}, INTEGER(7), {ANALYZER_TYPE_TEXT, {.text = seen}}};
  host->report->add_rows(host->event->sink(run), state.table, cells, 3);
  const analyzer_parallel_api* parallel = host->ability(TEXT(ANALYZER_ABILITY_PARALLEL));
  parallel->parallel_for(host->event->sink(run), 2, add_piece, &state);
}

static analyzer_status parse(const analyzer_host* host, analyzer_call* call,
                             const analyzer_entry* const* entries, size_t count) {
  const analyzer_entry* file = host->input->find(call, entries[count - 1], TEXT("v1.txt"));
  analyzer_problem problem = {SIZED(analyzer_problem),
                              .file = file,
                              .line = KNOWN(2),
                              .offset = KNOWN(3),
                              .cause = TEXT("odd"),
                              .detail = TEXT("very"),
                              .flags = ANALYZER_PROBLEM_INCOMPLETE};
  analyzer_text mode = TEXT("none");
  if (host->option(call, TEXT("mode"), &mode) && mode.data[0] == 'f') {
    host->input->at_path(call, TEXT("absent"));
    problem.detail = host->last_error();
    host->fail(&problem);
    return ANALYZER_USAGE;
  }
  analyzer_run* run = host->event->open_run(call);
  host->warn(host->event->sink(run), &problem);
  host->event->set_setting(run, TEXT("mode"), mode);
  host->report->mark_unavailable(run, TEXT("never"), TEXT("not here"));
  if (host->event->wants_events(call)) {
    add_model(host, run, file);
    add_diagnosis(host, call, run);
  }
  if (host->report->wants_classic(call)) {
    host->report->write_classic(run, TEXT("classic\n"));
    return host->report->write_classic_file(run, TEXT("into"), TEXT("a"), TEXT("file\n"));
  }
  if (host->report->wants_report(call, TEXT("own"))) add_table(host, run, look(host, call, file));
  return ANALYZER_OK;
}

const analyzer_plugin* analyzer_plugin_descriptor(void) {
  static const analyzer_option options[] = {
      {SIZED(analyzer_option), .name = ANALYZER_TEXT("mode"), .aliases = ANALYZER_TEXT("m"),
       .value_name = ANALYZER_TEXT("MODE"), .choices = ANALYZER_TEXT("work,fail"),
       .help = ANALYZER_TEXT("What to do.")},
      {SIZED(analyzer_option), .name = ANALYZER_TEXT("into"), .value_name = ANALYZER_TEXT("DIR"),
       .flags = ANALYZER_OPTION_OUTPUT_PATH | ANALYZER_OPTION_IMPLIES_CLASSIC}};
  static const analyzer_report reports[] = {
      {SIZED(analyzer_report), .name = ANALYZER_TEXT("own"), .title = ANALYZER_TEXT("Its own"),
       .flags = ANALYZER_REPORT_HAS_CLASSIC},
      {SIZED(analyzer_report), .name = ANALYZER_TEXT("never")}};
  static const analyzer_plugin plugin = {SIZED(analyzer_plugin),
                                         .interface_version = 1,
                                         .flags = ANALYZER_PLUGIN_HAS_CLASSIC,
                                         .name = ANALYZER_TEXT("v1"),
                                         .version = ANALYZER_TEXT("1.0"),
                                         .vendor = ANALYZER_TEXT("tests"),
                                         .summary = ANALYZER_TEXT("Version one"),
                                         .usage = ANALYZER_TEXT("A folder with v1.txt"),
                                         .options = options,
                                         .option_count = 2,
                                         .reports = reports,
                                         .report_count = 2,
                                         .probe = probe,
                                         .parse = parse,
                                         .locate = locate,
                                         .resolve = resolve,
                                         .advise = advise};
  return &plugin;
}
