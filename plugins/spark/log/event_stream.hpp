// Reads the events from a log's files in order, and skips damaged lines with a warning.
#pragma once

#include <functional>

#include <analyzer/sdk.hpp>

#include "spark/log/decoder.hpp"
#include "spark/log/layout.hpp"

namespace spark {

// Returns the warning for a damaged line that begins at `start`. The warning refers to `bad`.
sdk::Warning damaged_line(const sdk::Entry& file, sdk::Place start, const BadLine& bad);

// `cat` can put several applications into one file, so read one application at a time:
//
//   while (stream.has_application()) {
//     stream.start_application(warn);
//     while (Event* event = stream.next()) ...
//   }
class EventStream {
 public:
  using Warn = std::function<void(const sdk::Warning&)>;

  // The log must outlive the stream.
  EventStream(const Log& log, const WantedFields& wanted) : log_(log), decoder_(wanted) {}

  bool has_application() const { return applications_ == 0 || next_start_pending_; }
  // Returns the number of the current application, from 1.
  int application_number() const { return applications_; }
  // The stream calls `warn` until next() has returned null.
  void start_application(Warn warn);
  // Returns the next event, or null at the application's end. The event is valid until the next
  // call, and the caller may move from it.
  Event* next();
  // The text and location of the current event. The text is valid as long as the event is.
  std::string_view line() const { return line_; }
  sdk::Place place() const { return lines_->place(); }
  const sdk::Entry& file() const { return log_.files[files_opened_ - 1]; }

 private:
  bool read_event();
  bool next_line();
  bool starts_another_application() const;
  void check_rollover();

  const Log& log_;
  Decoder decoder_;
  Warn warn_;
  std::size_t files_opened_ = 0;
  std::optional<analyzer::json::Lines> lines_;
  std::string_view line_;
  Event* event_ = nullptr;
  int applications_ = 0;
  bool next_start_pending_ = false;
  std::optional<ApplicationStart> start_;
  bool application_has_ended_ = false;
  std::int64_t next_rollover_ = 0;
};

}  // namespace spark
