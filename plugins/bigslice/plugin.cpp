// The entry points of the bigslice plugin. model.hpp says how a trace maps onto the common model.
#include <fmt/format.h>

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

void set_terms(const sdk::Run& run) {
  run.set_attribute("group_noun", "op");
  run.set_attribute("partition_noun", "shard");
  run.set_attribute("coordinator_noun", "driver");
  run.set_attribute(
      "blind_spots",
      "the size of the data, the use of CPU and memory, or how many tasks a machine could run");
}

void parse(const sdk::Call& call, const sdk::Unit& unit) {
  const sdk::Entry& file = unit.front();
  if (file.is_folder()) throw file.error("it holds no bigslice trace");
  sdk::Run run = call.open_run();
  // bigslice writes its trace when the session ends.
  run.set_state(sdk::RunState::ended);
  set_terms(run);
  Session session(file, run, call.wants_classic() || call.wants_report("ops"));
  std::optional<Model> model;
  if (call.wants_events()) model.emplace(run);
  read_trace(file, session, model ? &*model : nullptr, run);

  if (model) model->finish(session);
  if (call.wants_classic()) run.write_classic(classic_layout(session));
  if (call.wants_report("invocations")) write_invocations(session, run);
  if (call.wants_report("ops")) write_ops(session, run);
}

std::string advise(const sdk::Case& found) {
  if (found.kind == "skew") {
    return "After a shuffle this is usually a hot key: salt it, or combine first with Reduce and "
           "not Cogroup. In a reader, split the input evenly over the shards.";
  }
  if (found.kind == "tiny_tasks") {
    return fmt::format("Use about {:.0f} shards: lower nshard where the slice is made.",
                       found.evidence.number("suggested_tasks").value_or(0));
  }
  if (found.kind == "slow_resource") {
    return "See the machine's load and memory on the driver's /debug/status page. If its tasks "
           "crowd each other, lower exec.MaxLoad or mark them bigslice.Exclusive.";
  }
  if (found.kind == "failures") {
    return found.evidence.text("example").value_or("").starts_with("lost")
               ? "Machines were lost with their output. Use on-demand instances if they were "
                 "reclaimed, or lower exec.MaxLoad if they ran out of memory."
               : "Fix the error; the driver's log has its stack trace.";
  }
  if (found.kind != "idle") return "";
  return found.cause == "gaps"
             ? "bigslice keeps its machines until Shutdown: move the driver's own work out of the "
               "session, or run independent invocations concurrently."
             : "Raise nshard or Reshard the slice, or start fewer machines with exec.Parallelism.";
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
