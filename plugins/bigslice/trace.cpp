#include "bigslice/trace.hpp"

#include "bigslice/event_reader.hpp"
#include "bigslice/model.hpp"

namespace bigslice {
namespace {

// Passes valid events to the session and the model, and warns of the others.
class Interpreter {
 public:
  Interpreter(const sdk::Entry& file, Session& session, Model* model, sdk::Sink& sink)
      : file_(file), session_(session), model_(model), sink_(sink) {}

  bool saw_bigslice = false;
  bool saw_other = false;

  void take_event(const TraceEvent& event) {
    ++number_;
    if (model_ && event.names_machine()) model_->name_machine(event.span.machine, event.address);
    if (event.is_metadata) return;
    saw_other = true;
    saw_bigslice = saw_bigslice || event.is_from_bigslice();
    if (event.category == Category::other) {
      if (event.task_name) {
        skip(event, "skipped an event that is named like a task, but whose cat is not task");
      }
      return;
    }
    if (!event.bad_key.empty()) {
      skip(event, "skipped an event whose time makes no sense",
           ": " + std::string(event.bad_key) + " is " + event.bad_value);
    } else if (event.category == Category::task) {
      take_task(event);
    } else {
      take_invocation(event);
    }
  }

 private:
  void take_task(const TraceEvent& event) {
    if (!event.task_name)
      return skip(event, "skipped a task whose name is not invN_op@shards:shard");
    const Op& op = session_.add_task(event.span, *event.task_name);
    if (model_) model_->add_task(event.span, *event.task_name, op);
  }

  void take_invocation(const TraceEvent& event) {
    std::string_view name = event.span.name;
    std::int64_t index = 0;
    if (!take_number(name, index))
      return skip(event, "skipped an invocation whose name has no index");
    Invocation invocation{.exclusive = name.ends_with("[x]"), .arguments = event.arguments};
    if (event.location) invocation.location = *event.location;
    session_.add_invocation(index, invocation);
    if (model_) model_->add_compile(event.span, index);
  }

  void skip(const TraceEvent& event, std::string_view cause, const std::string& more = "") {
    const std::string detail =
        "event " + std::to_string(number_) + ", \"" + event.span.name + "\"" + more;
    sink_.warn({.file = file_, .cause = cause, .detail = detail, .incomplete = true});
  }

  const sdk::Entry& file_;
  Session& session_;
  Model* model_;
  sdk::Sink& sink_;
  std::int64_t number_ = 0;
};

}  // namespace

int recognise(const sdk::Entry& file, std::uint64_t window_bytes) {
  // Another tool may have put a few events of its own first.
  constexpr int most_foreign_events = 100;
  int foreign_events = 0;
  bool machines = false;
  bool other_metadata = false;
  bool found = false;
  EventReader events([&](const TraceEvent& event) {
    if (event.is_metadata) {
      const bool address =
          event.address.starts_with("http://") || event.address.starts_with("https://");
      (event.names_machine() && address ? machines : other_metadata) = true;
      return;
    }
    found = event.is_from_bigslice();
    if (found || ++foreign_events == most_foreign_events) events.reader().stop();
  });
  const json::Ending ending = events.reader().limit(window_bytes).read(file.open_text());

  if (found) return foreign_events == 0 ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_LIKELY;
  if (!events.has_events() || foreign_events > 0 || other_metadata) return ANALYZER_CONFIDENCE_NONE;
  if (machines) return ANALYZER_CONFIDENCE_LIKELY;
  return ending.state == json::Ending::complete ? ANALYZER_CONFIDENCE_WEAK
                                                : ANALYZER_CONFIDENCE_RELATED;
}

void read_trace(const sdk::Entry& file, Session& session, Model* model, sdk::Sink& sink) {
  Interpreter interpreter(file, session, model, sink);
  EventReader events([&](const TraceEvent& event) { interpreter.take_event(event); });
  events.recover([&](const json::Ending& damage) {
    sink.warn({file, damage.place, damage.cause, "skipped to the next event", true});
  });
  const json::Ending ending = events.reader().read(file.open_text());

  if (!events.has_events()) {
    if (ending.state == json::Ending::complete || ending.state == json::Ending::trailing_text) {
      throw file.error("it is no bigslice trace: the JSON has no traceEvents array");
    }
    throw file.error("it is no bigslice trace: " + ending.cause, ending.place);
  }
  if (interpreter.saw_other && !interpreter.saw_bigslice) {
    throw file.error("it is another program's trace: it has no bigslice task or invocation");
  }
  if (ending.state == json::Ending::complete) return;
  sink.warn({file, ending.place, ending.cause, "the events before this are reported",
             ending.state != json::Ending::trailing_text});
}

}  // namespace bigslice
