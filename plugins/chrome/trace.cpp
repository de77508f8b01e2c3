#include "trace.hpp"

namespace chrome {

int recognise(const sdk::Entry& file, std::uint64_t window_bytes) {
  trace::Reader reader(file);
  std::int64_t first_event = 0;
  reader.peek(window_bytes, [&](const trace::Event& event) {
    first_event = event.number;
    reader.stop();
  });
  // Any JSON array might contain a `ph` somewhere, so require it in a bare array's first element.
  if (reader.is_bare_array() ? first_event == 1 : first_event > 0) {
    return ANALYZER_CONFIDENCE_RELATED + 5;
  }
  return reader.has_event_list() && !reader.is_bare_array() ? 1 : ANALYZER_CONFIDENCE_NONE;
}

void read_trace(const sdk::Entry& file, sdk::Run& run,
                const std::function<void(const trace::Event&, const Arguments&)>& on_event) {
  trace::Reader reader(file);
  Arguments arguments;
  std::string key;
  // Clear each member to keep its memory, as there may be many millions of events.
  reader.on_begin([&] {
    arguments.numbers.clear();
    arguments.label.clear();
    arguments.status.clear();
    arguments.is_duration_unknown = false;
  });
  reader.arguments().on_key([&](std::string_view each) { key = each; });
  reader.arguments().other_members().on_value([&](const json::Value& value) {
    if (value.kind == json::Kind::string && key == "name") arguments.label = value.text;
    if (value.kind == json::Kind::string && key == "status") arguments.status = value.text;
    if (value.kind == json::Kind::boolean && key == "duration_unknown") {
      arguments.is_duration_unknown = value.text == "true";
    }
    if (value.kind != json::Kind::number) return;
    if (const auto number = value.real()) arguments.numbers.emplace_back(key, *number);
  });
  reader.read(run, run.threads(), [&](const trace::Event& event) { on_event(event, arguments); });
  // A trace that is a plain JSON array may lack its closing bracket even when it is finished.
  const auto if_open = reader.is_bare_array() ? sdk::RunState::unknown : sdk::RunState::running;
  run.set_state(reader.lacks_end() ? if_open : sdk::RunState::ended);
}

}  // namespace chrome
