#include "trace.hpp"

#include "escapes.hpp"

namespace chrome {
namespace {

// Converts from the digits, because a double cannot hold a time since 1970 to the nanosecond.
sdk::Figure nanoseconds(const json::Value& microseconds) {
  return microseconds.scaled(3, json::Halves::up);
}

// Reads the object form or the bare array, and calls `on_event` for each element with a `ph`.
class EventReader {
 public:
  EventReader(bool array_form, std::function<void(const TraceEvent&)> on_event)
      : list(array_form ? root : root["traceEvents"]) {
    list.on_value([this](const json::Value& value) {
      has_list = has_list || value.kind == json::Kind::array;
    });
    json::Node& element = list.elements();
    element.on_value([this](const json::Value& value) { begin_event(value); });
    element.on_end([this, on_event = std::move(on_event)] {
      within_event = false;
      if (event_.phase.empty()) return;
      has_events = true;
      on_event(event_);
    });
    bind_text(element["ph"], event_.phase);
    bind_text(element["name"], event_.name);
    bind_text(element["cat"], event_.category);
    bind_text(element["pid"], event_.process);
    bind_text(element["tid"], event_.thread);
    element["ts"].on_value([this](const json::Value& ts) { event_.time_ns = nanoseconds(ts); });
    element["dur"].on_value([this](const json::Value& dur) {
      if (dur.kind != json::Kind::null) event_.duration_ns = nanoseconds(dur);
    });
    bind_arguments(element["args"]);
    reader.allow_trailing_commas().allow_non_finite();
  }

  json::Ending read(EscapeFixer& text) {
    return reader.read([&](std::span<char> buffer) { return text.read(buffer); }, text.threads());
  }

  std::int64_t elements() const { return event_.number; }

  json::Node root;
  json::Node& list;
  json::Reader reader{root};
  bool has_list = false;
  bool has_events = false;
  bool within_event = false;

 private:
  // Clear each member to keep its memory, as there may be many millions of events.
  void begin_event(const json::Value& value) {
    within_event = !value.is_scalar();
    ++event_.number;
    event_.phase.clear();
    event_.name.clear();
    event_.category.clear();
    event_.process = event_.thread = "0";
    event_.time_ns.reset();
    event_.duration_ns = 0;
    event_.numbers.clear();
    event_.label.clear();
    event_.status.clear();
    event_.is_duration_unknown = false;
  }

  static void bind_text(json::Node& node, std::string& text) {
    node.on_value([&text](const json::Value& value) {
      if (value.is_scalar() && value.kind != json::Kind::null) text = value.text;
    });
  }

  void bind_arguments(json::Node& arguments) {
    arguments.on_key([this](std::string_view key) { key_ = key; });
    arguments.other_members().on_value([this](const json::Value& value) {
      if (value.kind == json::Kind::string && key_ == "name") event_.label = value.text;
      if (value.kind == json::Kind::string && key_ == "status") event_.status = value.text;
      if (value.kind == json::Kind::boolean && key_ == "duration_unknown") {
        event_.is_duration_unknown = value.text == "true";
      }
      if (value.kind != json::Kind::number) return;
      if (const auto number = value.real()) event_.numbers.emplace_back(key_, *number);
    });
  }

  TraceEvent event_;
  std::string key_;
};

bool is_array_form(const sdk::Entry& file) {
  const std::string start = file.open_text().read_up_to(4096);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string::npos && start[first] == '[';
}

}  // namespace

int recognise(const sdk::Entry& file, std::uint64_t window_bytes) {
  const bool array_form = is_array_form(file);
  EventReader events(array_form, [&](const TraceEvent&) { events.reader.stop(); });
  events.reader.recover_in(events.list, [](const json::Ending&) {});
  events.reader.limit(window_bytes);
  EscapeFixer text(file.open_text());
  events.read(text);

  // Any JSON array might contain a `ph` somewhere, so require it in a bare array's first element.
  if (events.has_events && (!array_form || events.elements() == 1)) {
    return ANALYZER_CONFIDENCE_RELATED + 5;
  }
  return events.has_list && !array_form ? 1 : ANALYZER_CONFIDENCE_NONE;
}

void read_trace(const sdk::Entry& file, sdk::Sink& sink,
                const std::function<void(const TraceEvent&)>& on_event) {
  const bool array_form = is_array_form(file);
  EventReader events(array_form, on_event);
  events.reader.recover_in(events.list, [&](const json::Ending& damage) {
    sink.warn({file, damage.place, damage.cause, "skipped to the next event", true});
  });
  events.reader.expect_records_in(events.list);
  EscapeFixer text(file.open_text());
  const json::Ending ending = events.read(text);
  if (const auto offset = text.first_offset()) {
    sink.warn({file, {.offset = offset}, "a backslash begins no escape; each such is read as '/'"});
  }

  // The format lets a program that is still running leave the array open.
  const bool left_open =
      array_form && ending.state == json::Ending::truncated && !events.within_event;
  const bool whole = ending.state == json::Ending::complete || left_open;
  const bool may_be_empty = events.has_list && events.elements() == (events.within_event ? 1 : 0) &&
                            (whole || ending.state == json::Ending::truncated);
  if (!events.has_events && !may_be_empty) {
    if (!whole) throw file.error("it is no trace: " + ending.cause, ending.place);
    throw file.error(events.has_list ? "it is no trace: no element has a \"ph\""
                                     : "it is no trace: the JSON has no traceEvents array");
  }
  if (!whole) sink.warn({file, ending.place, ending.cause, {}, true});
}

}  // namespace chrome
