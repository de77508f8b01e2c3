// Parses the elements of a trace's traceEvents array. trace.cpp decides what they mean.
#pragma once

#include <deque>

#include <analyzer/json.hpp>

#include "bigslice/trace.hpp"

namespace bigslice {

namespace json = analyzer::json;

enum class Category { other, task, invocation };

// The JSON members of one element, collected here because they may come in any order.
struct TraceEvent {
  bool is_metadata = false;
  Category category = Category::other;
  std::optional<TaskName> task_name;  // set if the name looks like a task's, in any category
  std::string_view bad_key;           // the key of the last invalid time, or empty
  Span span;
  std::string bad_value;
  std::string address;
  std::optional<std::string> location;
  std::string arguments;

  void clear();
  bool names_machine() const { return is_metadata && span.name == "process_name"; }
  bool is_from_bigslice() const;
};

// Removes the number at the start of `text`. Returns false if there is none, or it does not fit.
bool take_number(std::string_view& text, std::int64_t& number);

class EventReader : public json::Assistant {
 public:
  // The main reader, which calls `on_event` for each complete event.
  explicit EventReader(std::function<void(const TraceEvent&)> on_event);
  // An assistant, which collects events for `main` on another thread.
  explicit EventReader(EventReader* main);

  json::Reader& reader() { return reader_; }
  const json::Reader& reader() const override { return reader_; }
  void hand_over() override;

  // Makes the reader continue with the next event after invalid JSON.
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
  std::deque<TraceEvent> events_{1};  // reused, so that their strings keep their memory
  std::size_t collected_ = 0;
  TraceEvent* event_ = &events_.front();
};

}  // namespace bigslice
