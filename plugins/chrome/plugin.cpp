// The entry points of the chrome plugin, which reads any file in the Trace Event Format.
// model.hpp says how a trace maps onto the common model.
#include "model.hpp"

namespace chrome {
namespace {

int probe(const sdk::Entry& entry) {
  return entry.is_folder() ? ANALYZER_CONFIDENCE_NONE : recognise(entry, 1 << 20);
}

// Any amount of other data can come before traceEvents.
int probe_further(const sdk::Entry& file) { return recognise(file, UINT64_MAX); }

void set_terms(const sdk::Run& run) {
  run.set_attribute("task_noun", "call");
  run.set_attribute("blind_spots",
                    "code that was not traced, or whether a call was computing or waiting");
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const sdk::Entry& file = unit.front();
  if (file.is_folder()) throw file.error("it holds no trace");
  sdk::Run run = call.open_run();
  set_terms(run);
  run.describe({.tasks_nest = true});
  Model model(file, run);
  read_trace(file, run, [&](const trace::Event& event, const Arguments& arguments) {
    model.add(event, arguments);
  });
  model.finish();
}

sdk::Plugin describe() {
  return {
      .name = "chrome",
      .version = CHROME_VERSION,
      .vendor = "analyzer",
      .summary = "Any file in the Trace Event Format",
      .usage =
          "INPUT is the JSON that chrome://tracing and Perfetto open, such as that of clang "
          "-ftime-trace, cmake --profiling-format=google-trace or node --trace-events-enabled. "
          "Calls nest and each counts in full, so totals can exceed the wall time.",
      .probe = probe,
      .parse = parse,
      .probe_further = probe_further,
  };
}

}  // namespace
}  // namespace chrome

ANALYZER_PLUGIN(chrome::describe)
