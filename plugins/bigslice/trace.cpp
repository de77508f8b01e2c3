#include "trace.hpp"

#include <charconv>

#include <analyzer/json.hpp>

namespace bigslice {
namespace {

namespace json = analyzer::json;

// Takes the digits at the start of `text`, if there are any and they fit.
bool take_number(std::string_view& text, std::int64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || text.starts_with('-')) return false;
  text.remove_prefix(end - text.begin());
  return true;
}

bool take(std::string_view& text, char expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(1);
  return true;
}

// The first place where `inv<digits>_` stands and `parse_rest` accepts what follows.
template <class ParseRest>
std::optional<TaskName> search_name(std::string_view name, ParseRest parse_rest) {
  for (auto at = name.find("inv"); at != std::string_view::npos; at = name.find("inv", at + 1)) {
    std::string_view rest = name.substr(at + 3);
    TaskName parsed;
    if (take_number(rest, parsed.invocation) && take(rest, '_') && parse_rest(rest, parsed))
      return parsed;
  }
  return std::nullopt;
}

std::optional<TaskName> parse_task_name(std::string_view name) {
  return search_name(name, [](std::string_view rest, TaskName& parsed) {
    parsed.op = rest.substr(0, rest.find('@'));
    rest.remove_prefix(parsed.op.size());
    return take(rest, '@') && take_number(rest, parsed.shards) && take(rest, ':') &&
           take_number(rest, parsed.shard);
  });
}

enum class Category { other, task, invocation };

// The members of one element of traceEvents, which may come in any order.
struct TraceEvent {
  bool is_metadata = false;
  Category category = Category::other;
  Span span;
  std::string address;
  std::optional<std::string> location;
  std::string arguments;
  std::string bad_figure;  // the last one that made no sense

  // Member by member, which keeps the texts' memory and is much the fastest.
  void clear() {
    is_metadata = span.failed = false;
    category = Category::other;
    span.machine = span.start_ns = span.duration_ns = 0;
    span.read_ns.reset();
    span.write_ns.reset();
    location.reset();
    for (std::string* text :
         {&span.name, &span.error_type, &span.error_message, &address, &arguments, &bad_figure}) {
      text->clear();
    }
  }

  bool names_machine() const { return is_metadata && span.name == "process_name"; }

  bool is_of_bigslice() const {
    if (category == Category::invocation) return location.has_value();
    return category == Category::task &&
           search_name(span.name, [](std::string_view, TaskName&) { return true; });
  }
};

// Gives each whole event to `on_event`.
class EventReader {
 public:
  explicit EventReader(const std::function<void(const TraceEvent&)>& on_event) {
    events.on_value([this](const json::Value& value) {
      has_events = has_events || value.kind == json::Kind::array;
    });
    json::Node& event = events.elements();
    event.on_value([this](const json::Value&) { event_.clear(); });
    event.on_end([this, on_event] { on_event(event_); });
    describe_event(event);
    describe_arguments(event["args"]);
  }

  json::Node root;
  json::Node& events = root["traceEvents"];
  json::Reader reader{root};
  bool has_events = false;

 private:
  void describe_event(json::Node& event) {
    Span& span = event_.span;
    event["pid"].on_value(
        [&](const json::Value& pid) { span.machine = pid.integer().value_or(0); });
    time_into(event, "ts", span.start_ns);
    event["ph"].on_value(
        [this](const json::Value& phase) { event_.is_metadata = phase.text == "M"; });
    time_into(event, "dur", span.duration_ns);
    text_into(event["name"], span.name);
    event["cat"].on_value([this](const json::Value& category) {
      if (category.text == "task") event_.category = Category::task;
      if (category.text == "invocation") event_.category = Category::invocation;
    });
  }

  void describe_arguments(json::Node& args) {
    Span& span = event_.span;
    time_into(args, "readDuration", span.read_ns);
    time_into(args, "writeDuration", span.write_ns);
    text_into(args["name"], event_.address);
    text_into(args["location"], event_.location);
    text_into(args["error_type"], span.error_type);
    args["args"].elements().on_value([this](const json::Value& argument) {
      std::string& all = event_.arguments;
      all.append(all.empty() ? "\"" : ", \"").append(argument.text).append("\"");
    });

    const auto add_message = [&span](const json::Value& value) {
      span.failed = true;
      if (value.kind != json::Kind::string || value.text.empty()) return;
      span.error_message.append(span.error_message.empty() ? "" : ": ").append(value.text);
    };
    json::Node& error = args["error"].on_value(add_message);
    error["Message"].on_value(add_message);
    error.alias("Err", error);
  }

  template <class Text>
  static void text_into(json::Node& node, Text& text) {
    node.on_value([&text](const json::Value& value) {
      if (value.kind == json::Kind::string) text = value.text;
    });
  }

  template <class Time>
  void time_into(json::Node& parent, std::string_view key, Time& time_ns) {
    const bool may_be_negative = key == "ts";
    parent[key].on_value([this, key, may_be_negative, &time_ns](const json::Value& microseconds) {
      const auto ns = microseconds.scaled(3);
      if (ns && (*ns >= 0 || may_be_negative)) {
        time_ns = *ns;
      } else if (microseconds.kind != json::Kind::null) {
        event_.bad_figure.assign(key).append(" is ").append(microseconds.text);
      }
    });
  }

  TraceEvent event_;
};

// Hands on the events that make sense, and warns of the others.
class Interpreter {
 public:
  Interpreter(const sdk::Entry& file, const TraceHandlers& handlers, sdk::Sink& sink)
      : file_(file), handlers_(handlers), sink_(sink) {}

  bool saw_bigslice = false;
  bool saw_other = false;

  void take_event(const TraceEvent& event) {
    ++number_;
    if (event.names_machine()) handlers_.on_machine(event.span.machine, event.address);
    if (event.is_metadata) return;
    saw_other = true;
    saw_bigslice = saw_bigslice || event.is_of_bigslice();
    if (event.category == Category::other) {
      if (parse_task_name(event.span.name)) {
        skip(event, "skipped an event that is named like a task, but whose cat is not task");
      }
      return;
    }
    if (!event.bad_figure.empty()) {
      skip(event, "skipped an event whose time makes no sense", ": " + event.bad_figure);
    } else if (event.category == Category::task) {
      take_task(event);
    } else {
      take_invocation(event);
    }
  }

 private:
  void take_task(const TraceEvent& event) {
    if (const auto name = parse_task_name(event.span.name)) {
      return handlers_.on_task(event.span, *name);
    }
    skip(event, "skipped a task whose name is not invN_op@shards:shard");
  }

  void take_invocation(const TraceEvent& event) {
    std::string_view name = event.span.name;
    std::int64_t index = 0;
    if (!take_number(name, index))
      return skip(event, "skipped an invocation whose name has no index");
    Invocation invocation{.exclusive = name.ends_with("[x]"), .arguments = event.arguments};
    if (event.location) invocation.location = *event.location;
    handlers_.on_invocation(event.span, index, invocation);
  }

  void skip(const TraceEvent& event, std::string_view cause, const std::string& more = "") {
    const std::string detail =
        "event " + std::to_string(number_) + ", \"" + event.span.name + "\"" + more;
    sink_.warn({.file = file_, .cause = cause, .detail = detail, .incomplete = true});
  }

  const sdk::Entry& file_;
  const TraceHandlers& handlers_;
  sdk::Sink& sink_;
  std::int64_t number_ = 0;
};

}  // namespace

int recognise(const sdk::Entry& file) {
  // The names of some 8,000 machines, which come before the first task.
  constexpr std::uint64_t window_bytes = 1 << 20;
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
    found = event.is_of_bigslice();
    if (found || ++foreign_events == most_foreign_events) events.reader.stop();
  });
  const json::Ending ending = events.reader.limit(window_bytes).read(file.open_text());

  if (found) return foreign_events == 0 ? ANALYZER_CONFIDENCE_CERTAIN : ANALYZER_CONFIDENCE_LIKELY;
  if (!events.has_events || foreign_events > 0 || other_metadata) return ANALYZER_CONFIDENCE_NONE;
  if (machines) return ANALYZER_CONFIDENCE_LIKELY;
  return ending.state == json::Ending::complete ? ANALYZER_CONFIDENCE_WEAK
                                                : ANALYZER_CONFIDENCE_RELATED;
}

void read_trace(const sdk::Entry& file, const TraceHandlers& handlers, sdk::Sink& sink) {
  Interpreter interpreter(file, handlers, sink);
  EventReader events([&](const TraceEvent& event) { interpreter.take_event(event); });
  events.reader.recover_in(events.events, [&](const json::Ending& damage) {
    sink.warn({file, damage.place, damage.cause, "skipped to the next event", true});
  });
  events.reader.expect_records_in(events.events);
  const json::Ending ending = events.reader.read(file.open_text());

  if (!events.has_events) {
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
