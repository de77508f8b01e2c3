// The entry points of the bigslice plugin.
#include "bigslice/advice.hpp"
#include "bigslice/model.hpp"
#include "bigslice/reports.hpp"

namespace bigslice {
namespace {

// Machine names come before the first task. One MiB is enough for about 8,000 machines.
int probe(const sdk::Entry& entry) {
  return entry.is_folder() ? ANALYZER_CONFIDENCE_NONE : recognise(entry, 1 << 20);
}

// Any amount of other data can come before traceEvents.
int probe_further(const sdk::Entry& file) { return recognise(file, UINT64_MAX); }

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const sdk::Entry& file = unit.front();
  if (file.is_folder()) throw file.error("it holds no bigslice trace");
  sdk::Run run = call.open_run();
  Session session(file, run, call.wants_classic() || call.wants_report("ops"));
  std::optional<Model> model;
  if (call.wants_events()) model.emplace(run);

  const TraceHandlers handlers{
      .on_machine =
          [&](std::int64_t machine, std::string_view address) {
            if (model) model->name_machine(machine, address);
          },
      .on_task =
          [&](const Span& span, const TaskName& name) {
            const Op& op = session.add_task(span, name);
            if (model) model->add_task(span, name, op);
          },
      .on_invocation =
          [&](const Span& span, std::int64_t index, const Invocation& invocation) {
            session.add_invocation(index, invocation);
            if (model) model->add_compile(span, index);
          }};
  read_trace(file, handlers, run);

  if (model) model->finish(session);
  if (call.wants_classic()) run.write_classic(classic_layout(session));
  if (call.wants_report("invocations")) write_invocations(session, run);
  if (call.wants_report("ops")) write_ops(session, run);
}

sdk::Plugin describe() {
  return {
      .name = "bigslice",
      .version = ANALYZER_VERSION,
      .vendor = "analyzer",
      .summary = "bigslice session traces; replaces slicetrace",
      .usage =
          "INPUT is the trace that a driver writes at shutdown when it is given "
          "exec.TracePath(PATH) or -set bigslice.trace-path=PATH, or a snapshot of its "
          "/debug/trace page. --format=classic prints what slicetrace does.",
      .has_classic = true,
      .reports = {{"invocations", "Each call of a bigslice function, with its arguments"},
                  {"ops", "Time, I/O and quartiles of each op, as slicetrace has them"}},
      .probe = probe,
      .parse = parse,
      .advise = advise,
      .probe_further = probe_further,
  };
}

}  // namespace
}  // namespace bigslice

ANALYZER_PLUGIN(bigslice::describe)
