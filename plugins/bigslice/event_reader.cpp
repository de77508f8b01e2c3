#include "bigslice/event_reader.hpp"

#include <charconv>

namespace bigslice {
namespace {

bool take(std::string_view& text, char expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(1);
  return true;
}

// Searches the name for the first `inv<digits>_` whose remainder `parse_rest` accepts.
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

template <class Take>
void on_string(json::Node& node, Take take) {
  node.on_value([take](const json::Value& value) {
    if (value.kind == json::Kind::string) take(value.text);
  });
}

}  // namespace

bool take_number(std::string_view& text, std::int64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || text.starts_with('-')) return false;
  text.remove_prefix(end - text.begin());
  return true;
}

// Clearing each member keeps the strings' memory, and is much faster than assigning a new event.
void TraceEvent::clear() {
  is_metadata = span.failed = false;
  category = Category::other;
  bad_key = {};
  span.machine = span.start_ns = span.duration_ns = 0;
  span.read_ns.reset();
  span.write_ns.reset();
  if (location) location.reset();
  for (std::string* text :
       {&span.name, &span.error_type, &span.error_message, &address, &arguments}) {
    if (!text->empty()) text->clear();
  }
}

bool TraceEvent::is_from_bigslice() const {
  if (category == Category::invocation) return location.has_value();
  return category == Category::task &&
         search_name(span.name, [](std::string_view, TaskName&) { return true; });
}

EventReader::EventReader(std::function<void(const TraceEvent&)> on_event)
    : on_event_(std::move(on_event)) {
  list_.on_value([this](const json::Value& value) {
    has_events_ = has_events_ || value.kind == json::Kind::array;
  });
  json::Node& event = list_.elements();
  event.on_value([this](const json::Value&) { event_->clear(); });
  event.on_end([this] { finish_event(); });
  describe_event(event);
  describe_arguments(event["args"]);
  reader_.expect_records_in(list_).get_help_from(
      [this] { return std::make_unique<EventReader>(this); });
}

EventReader::EventReader(EventReader* main) : EventReader(main->on_event_) {
  main_ = main;
  recover({});
}

void EventReader::recover(std::function<void(const json::Ending&)> on_damage) {
  reader_.recover_in(list_, std::move(on_damage));
}

void EventReader::finish_event() {
  event_->task_name = parse_task_name(event_->span.name);
  if (!main_) return on_event_(*event_);
  if (++collected_ == events_.size()) events_.emplace_back();
  event_ = &events_[collected_];
}

void EventReader::hand_over() {
  main_->has_events_ = main_->has_events_ || has_events_;
  for (std::size_t i = 0; i < collected_; ++i) {
    // The events are in another core's cache, so prefetch them.
    __builtin_prefetch(events_[std::min(i + 4, collected_)].span.name.data());
    on_event_(events_[i]);
  }
  collected_ = 0;
  event_ = &events_.front();
  event_->clear();
}

template <class Time>
void EventReader::time_into(json::Node& parent, std::string_view key, Time Span::*time_ns) {
  const bool may_be_negative = key == "ts";
  parent[key].on_value([this, key, may_be_negative, time_ns](const json::Value& microseconds) {
    const auto ns = microseconds.scaled(3);
    // Limit times to 146 years, so that adding a start and a duration cannot overflow.
    constexpr std::int64_t bound_ns = std::int64_t{1} << 62;
    if (ns && *ns < bound_ns && (may_be_negative ? *ns > -bound_ns : *ns >= 0)) {
      event_->span.*time_ns = *ns;
    } else if (microseconds.kind != json::Kind::null) {
      event_->bad_key = key;
      event_->bad_value = microseconds.text;
    }
  });
}

void EventReader::describe_event(json::Node& event) {
  event["pid"].on_value(
      [this](const json::Value& pid) { event_->span.machine = pid.integer().value_or(0); });
  time_into(event, "ts", &Span::start_ns);
  event["ph"].on_value(
      [this](const json::Value& phase) { event_->is_metadata = phase.text == "M"; });
  time_into(event, "dur", &Span::duration_ns);
  on_string(event["name"], [this](auto text) { event_->span.name = text; });
  event["cat"].on_value([this](const json::Value& category) {
    if (category.text == "task") event_->category = Category::task;
    if (category.text == "invocation") event_->category = Category::invocation;
  });
}

void EventReader::describe_arguments(json::Node& args) {
  time_into(args, "readDuration", &Span::read_ns);
  time_into(args, "writeDuration", &Span::write_ns);
  on_string(args["name"], [this](auto text) { event_->address = text; });
  on_string(args["location"], [this](auto text) { event_->location = text; });
  on_string(args["error_type"], [this](auto text) { event_->span.error_type = text; });
  args["args"].elements().on_value([this](const json::Value& argument) {
    std::string& all = event_->arguments;
    all.append(all.empty() ? "\"" : ", \"").append(argument.text).append("\"");
  });

  const auto add_message = [this](const json::Value& value) {
    Span& span = event_->span;
    span.failed = true;
    if (value.kind != json::Kind::string || value.text.empty()) return;
    span.error_message.append(span.error_message.empty() ? "" : ": ").append(value.text);
  };
  json::Node& error = args["error"].on_value(add_message);
  error["Message"].on_value(add_message);
  error.alias("Err", error);
}

}  // namespace bigslice
