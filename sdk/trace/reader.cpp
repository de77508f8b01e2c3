// Implements trace::Reader on top of json::Reader.
#include <analyzer/trace.hpp>

#include "trace/escapes.hpp"

namespace analyzer::trace {
namespace {

// Converts from the digits, because a double cannot hold a time since 1970 to the nanosecond.
sdk::Figure nanoseconds(const json::Value& microseconds) {
  return microseconds.scaled(3, json::Halves::up);
}

void bind_text(json::Node& node, std::string& text) {
  node.on_value([&text](const json::Value& value) {
    if (value.is_scalar() && value.kind != json::Kind::null) text = value.text;
  });
}

bool begins_with_bracket(const sdk::Entry& file) {
  const std::string start = file.open_text().read_up_to(4096);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string::npos && start[first] == '[';
}

json::Reader::Source source_of(EscapeFixer& text) {
  return [&text](std::span<char> buffer) { return text.read(buffer); };
}

}  // namespace

Reader::Reader(const sdk::Entry& file)
    : file_(file),
      is_bare_array_(begins_with_bracket(file)),
      list_(is_bare_array_ ? root_ : root_["traceEvents"]) {
  list_.on_value([this](const json::Value& value) {
    has_list_ = has_list_ || value.kind == json::Kind::array;
  });
  json::Node& element = list_.elements();
  element.on_value([this](const json::Value& value) { begin_event(value); });
  element.on_end([this] { end_event(); });
  bind_text(element["ph"], event_.phase);
  bind_text(element["name"], event_.name);
  bind_text(element["cat"], event_.category);
  bind_text(element["pid"], event_.process);
  bind_text(element["tid"], event_.thread);
  element["ts"].on_value([this](const json::Value& ts) { event_.time_ns = nanoseconds(ts); });
  element["dur"].on_value([this](const json::Value& dur) {
    if (dur.kind != json::Kind::null) event_.duration_ns = nanoseconds(dur);
  });
  reader_.allow_trailing_commas().allow_non_finite();
}

// Clears each member to keep its memory, as there may be many millions of events.
void Reader::begin_event(const json::Value& value) {
  is_within_event_ = !value.is_scalar();
  ++event_.number;
  event_.phase.clear();
  event_.name.clear();
  event_.category.clear();
  event_.process.clear();
  event_.thread.clear();
  event_.process.push_back('0');
  event_.thread.push_back('0');
  event_.time_ns.reset();
  event_.duration_ns = 0;
  if (on_begin_) on_begin_();
}

void Reader::end_event() {
  is_within_event_ = false;
  if (event_.phase.empty()) return;
  has_events_ = true;
  on_event_(event_);
}

void Reader::peek(std::uint64_t bytes, OnEvent on_event) {
  on_event_ = std::move(on_event);
  reader_.recover_in(list_, [](const json::Ending&) {}).limit(bytes);
  EscapeFixer text(file_.open_text());
  reader_.read(source_of(text));
}

bool Reader::read(sdk::Sink& sink, unsigned threads, OnEvent on_event) {
  on_event_ = std::move(on_event);
  reader_.recover_in(list_, [&](const json::Ending& damage) {
    sink.warn({file_, damage.place, damage.cause, "skipped to the next event", true});
  });
  reader_.expect_records_in(list_);
  EscapeFixer text(file_.open_text());
  const json::Ending ending = reader_.read(source_of(text), threads);
  if (const auto offset = text.first_offset()) {
    sink.warn(
        {file_, {.offset = offset}, "a backslash begins no escape; each such is read as '/'"});
  }
  lacks_end_ = ending.state == json::Ending::truncated;
  return check_ending(ending, sink);
}

bool Reader::check_ending(const json::Ending& ending, sdk::Sink& sink) const {
  // The format lets a program that is still running leave the array open.
  const bool is_truncated = ending.state == json::Ending::truncated;
  const bool is_left_open = is_bare_array_ && is_truncated && !is_within_event_;
  const bool is_whole = ending.state == json::Ending::complete || is_left_open;
  const bool may_be_empty =
      has_list_ && event_.number == (is_within_event_ ? 1 : 0) && (is_whole || is_truncated);
  if (!has_events_ && !may_be_empty) {
    if (!is_whole) throw file_.error("it is no trace: " + ending.cause, ending.place);
    throw file_.error(has_list_ ? "it is no trace: no element has a \"ph\""
                                : "it is no trace: the JSON has no traceEvents array");
  }
  if (!is_whole && !(is_truncated && file_.is_watched()))
    sink.warn({file_, ending.place, ending.cause, {}, true});
  return is_whole;
}

}  // namespace analyzer::trace
