// The elements of a trace's traceEvents, each as it stands.
#pragma once

#include <deque>

#include <analyzer/json.hpp>

#include "bigslice/trace.hpp"

namespace bigslice {

namespace json = analyzer::json;

enum class Category { other, task, invocation };

// The members of one element, which may come in any order.
struct TraceEvent {
  bool is_metadata = false;
  Category category = Category::other;
  std::optional<TaskName> task_name;  // whatever the category
  std::string_view bad_figure;        // the key of the last one that made no sense
  Span span;
  std::string bad_value;
  std::string address;
  std::optional<std::string> location;
  std::string arguments;

  void clear();
  bool names_machine() const { return is_metadata && span.name == "process_name"; }
  bool is_of_bigslice() const;
};

// Takes the digits at the start of `text`, if there are any and they fit.
bool take_number(std::string_view& text, std::int64_t& number);

class EventReader : public json::Assistant {
 public:
  // Gives each whole event to `on_event`.
  explicit EventReader(std::function<void(const TraceEvent&)> on_event);
  // Gathers events for `main`, on another thread.
  explicit EventReader(EventReader* main);

  json::Reader& reader() { return reader_; }
  const json::Reader& reader() const override { return reader_; }
  void hand_over() override;

  // After invalid JSON, go on with the next event.
  void recover(std::function<void(const json::Ending&)> on_damage);
  bool has_events() const { return has_events_; }

 private:
  void describe_event(json::Node& event);
  void describe_arguments(json::Node& args);
  template <class Time>
  void time_into(json::Node& parent, std::string_view key, Time Span::*time_ns);
  void finish_event();

  std::function<void(const TraceEvent&)> on_event_;
  EventReader* main_ = nullptr;
  json::Node root_;
  json::Node& list_ = root_["traceEvents"];
  json::Reader reader_{root_};
  bool has_events_ = false;
  std::deque<TraceEvent> events_{1};  // they are used again, and keep their texts' memory
  std::size_t gathered_ = 0;
  TraceEvent* event_ = &events_.front();
};

}  // namespace bigslice
