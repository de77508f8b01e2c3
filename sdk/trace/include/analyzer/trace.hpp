// A streaming reader of the Trace Event Format, which is `{"traceEvents": [EVENT...]}` or the array
// alone. It reads the members that all events share and recovers from damage. The plugin adds the
// nodes for the arguments that it wants:
//
//   trace::Reader reader(file);
//   reader.on_begin([&] { bytes.reset(); });
//   reader.arguments()["bytes"].on_value([&](const json::Value& v) { bytes = v.integer(); });
//   reader.read(run, run.threads(), [&](const trace::Event& event) { ... });
#pragma once

#include <functional>
#include <string>

#include <analyzer/json.hpp>
#include <analyzer/sdk/sink.hpp>

namespace analyzer::trace {

// The members that all events share. A handler's event is valid only during that call.
struct Event {
  // The event's position in the file, counted from 1.
  std::int64_t number = 0;
  // The member `ph`, such as "X" for an event with a duration. It is never empty.
  std::string phase;
  // The member `name`.
  std::string name;
  // The member `cat`.
  std::string category;
  // The member `pid` as text, or "0" if the event has none.
  std::string process = "0";
  // The member `tid` as text, or "0" if the event has none.
  std::string thread = "0";
  // The member `ts` in nanoseconds, or nullopt if it is absent or not a number.
  sdk::Figure time_ns;
  // The member `dur` in nanoseconds. It is 0 if it is absent, and nullopt if it is not a number.
  sdk::Figure duration_ns = 0;
};

// Reads one trace, once. Set up the nodes first, and then call either `peek()` or `read()`.
class Reader {
 public:
  // A function that receives each element of the trace that has a `ph`, after its arguments.
  using OnEvent = std::function<void(const Event&)>;

  // Looks at the file's first bytes to learn its form. It throws `sdk::Error` if that fails.
  explicit Reader(const sdk::Entry& file);

  // Returns the node for the `args` of every event.
  json::Node& arguments() { return list_.elements()["args"]; }
  // Returns the node for a key beside `traceEvents`. Such a key may come before or after the
  // events.
  json::Node& top_level(std::string_view key) { return root_[key]; }
  // Sets the handler that is called before each event. Use it to forget the last one's arguments.
  void on_begin(std::function<void()> handler) { on_begin_ = std::move(handler); }

  // Reads about `bytes` at most and passes over any damage in silence, as a probe should.
  void peek(std::uint64_t bytes, OnEvent on_event);
  // Reads the whole file on up to `threads` threads, and warns of damage through `sink`. It throws
  // `sdk::Error` if the file is not a trace. Returns whether it reached the end of the trace.
  bool read(sdk::Sink& sink, unsigned threads, OnEvent on_event);
  // A handler calls this to end `peek()` early.
  void stop() { reader_.stop(); }

  // Returns whether the file is the array alone, without the object around it.
  bool is_bare_array() const { return is_bare_array_; }
  // Returns whether the array of events has begun in what was read.
  bool has_event_list() const { return has_list_; }
  // Returns whether `read()` came to the end of the file before the end of the JSON.
  bool lacks_end() const { return lacks_end_; }

 private:
  void begin_event(const json::Value& value);
  void end_event();
  bool check_ending(const json::Ending& ending, sdk::Sink& sink) const;

  sdk::Entry file_;
  bool is_bare_array_;
  json::Node root_;
  json::Node& list_;
  json::Reader reader_{root_};
  std::function<void()> on_begin_;
  OnEvent on_event_;
  Event event_;
  bool has_list_ = false;
  bool has_events_ = false;
  bool is_within_event_ = false;
  bool lacks_end_ = false;
};

}  // namespace analyzer::trace
