#pragma once

#include <functional>

#include <analyzer/sdk.hpp>

#include "spark/log/decoder.hpp"
#include "spark/log/layout.hpp"

namespace spark {

// It refers to `bad`. `start` is the line's.
sdk::Warning damaged_line(const sdk::Entry& file, sdk::Place start, const BadLine& bad);

// The events of a log's files, in order. What is damaged is skipped with a warning.
//
// `cat` can put several applications into one file. Each is read by itself:
//
//   while (stream.has_application()) {
//     stream.start_application(warn);
//     while (Event* event = stream.next()) ...
//   }
class EventStream {
 public:
  using Warn = std::function<void(const sdk::Warning&)>;

  // The log must outlive the stream.
  EventStream(const Log& log, const Parts& parts) : log_(log), decoder_(parts) {}

  bool has_application() const { return applications_ == 0 || holds_next_start_; }
  // Of the one that was started last, from 1.
  int application_number() const { return applications_; }
  // `warn` is called until next() has given null.
  void start_application(Warn warn);
  // Valid until the next call, and the caller may move from it. Null at the application's end.
  Event* next();
  // The text of that event, as long as it is valid, and where it lies.
  std::string_view line() const { return line_; }
  sdk::Place place() const { return lines_->place(); }
  const sdk::Entry& file() const { return log_.files[files_opened_ - 1]; }

 private:
  bool read_event();
  bool next_line();
  bool decode();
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
  bool holds_next_start_ = false;
  std::optional<ApplicationStart> start_;
  bool application_has_ended_ = false;
  std::int64_t next_rollover_ = 0;
};

}  // namespace spark
