#include "spark/log/event_stream.hpp"

#include <utility>

#include <fmt/format.h>

namespace spark {

sdk::Warning damaged_line(const sdk::Entry& file, sdk::Place start, const BadLine& bad) {
  return {.file = file,
          .place = {start.line, start.offset.value_or(0) + bad.offset},
          .cause = "skipped a damaged line",
          .detail = bad.cause,
          .incomplete = true};
}

void EventStream::start_application(Warn warn) {
  warn_ = std::move(warn);
  start_.reset();
  application_has_ended_ = false;
  if (applications_++ > 0) return;
  for (const auto& [cause, detail, incomplete] : log_.warnings) {
    warn_({.file = log_.input, .cause = cause, .detail = detail, .incomplete = incomplete});
  }
}

Event* EventStream::next() {
  if (!std::exchange(next_start_pending_, false) && !read_event()) return nullptr;
  next_start_pending_ = starts_another_application();
  if (next_start_pending_) return nullptr;
  check_rollover();
  if (const auto* start = std::get_if<ApplicationStart>(event_)) start_ = *start;
  if (std::holds_alternative<ApplicationEnd>(*event_)) application_has_ended_ = true;
  return event_;
}

bool EventStream::next_line() {
  while (lines_ || files_opened_ < log_.files.size()) {
    try {
      if (!lines_) {
        lines_.emplace(log_.files[files_opened_++].open_text(),
                       std::bind_front(&Decoder::root_of, &decoder_));
      }
      if (const auto line = lines_->next()) {
        line_ = *line;
        return true;
      }
      // Only the last part, which Spark was still writing, may be empty.
      if (lines_->place().line == 0 && files_opened_ < log_.files.size()) {
        warn_({.file = file(),
               .cause = missing_part,
               .detail = "this file is empty",
               .incomplete = true});
      }
    } catch (const sdk::Error& error) {
      // The host's errors already name the file in their message.
      warn_({.file = error.file() ? std::optional(file()) : std::nullopt,
             .place = error.place(),
             .cause = "a file of the log cannot be read",
             .detail = error.what(),
             .incomplete = true});
    }
    lines_.reset();
  }
  return false;
}

// Moves to the next event, and skips blank and damaged lines. Returns false at the log's end.
bool EventStream::read_event() {
  while (next_line()) {
    if (lines_->ending().state == analyzer::json::Ending::empty) continue;
    const auto decoded = Decoder::decode(*lines_);
    const auto* bad = std::get_if<BadLine>(&decoded);
    if (!bad) {
      event_ = std::get<Event*>(decoded);
      return true;
    }
    sdk::Warning warning = damaged_line(file(), place(), *bad);
    if (!lines_->was_whole()) {
      // Spark writes whole buffers, so the last part usually ends within a line while it grows.
      if (files_opened_ == log_.files.size() && file().is_watched()) continue;
      warning.cause = "skipped a last line that is cut off";
      warning.detail = "";
    }
    warn_(warning);
  }
  return false;
}

// A new application begins at a LogStart, or at an ApplicationStart with another id if its LogStart
// was lost. A LogStart at the top of a file may only be the header that a vendor repeats in each
// part, so there it counts only after an ApplicationEnd.
bool EventStream::starts_another_application() const {
  if (!start_) return false;
  if (const auto* head = std::get_if<LogStart>(event_)) {
    return head->rollover_number.value_or(0) == 0 &&
           (application_has_ended_ || lines_->place().line > 1);
  }
  const auto* start = std::get_if<ApplicationStart>(event_);
  return start && (start->id != start_->id || start->attempt_id != start_->attempt_id);
}

// Databricks numbers each file in its first event. A gap in the numbers means a missing file.
void EventStream::check_rollover() {
  const auto* start = std::get_if<LogStart>(event_);
  if (!start || !start->rollover_number) return;
  const std::int64_t number = *start->rollover_number;
  if (number > next_rollover_) {
    warn_({.file = file(),
           .place = {lines_->place().line},
           .cause = missing_part,
           .detail = fmt::format("this is rollover {}, and {} was due", number, next_rollover_),
           .incomplete = true});
  }
  next_rollover_ = number + 1;
}

}  // namespace spark
