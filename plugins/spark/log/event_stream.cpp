#include "log/event_stream.hpp"

#include <utility>

#include <fmt/format.h>

namespace spark {

void EventStream::start_application(Warn warn) {
  warn_ = std::move(warn);
  application_has_started_ = false;
  if (applications_++ > 0) return;
  for (const auto& [cause, detail] : log_.gaps) {
    warn_({.file = log_.input, .cause = cause, .detail = detail, .incomplete = true});
  }
}

Event* EventStream::next() {
  if (std::exchange(holds_next_start_, false)) return &event_;
  while (const auto line = next_line()) {
    if (line->find_first_not_of(" \t\r") == std::string_view::npos || !decode(*line)) continue;
    check_rollover();
    holds_next_start_ = starts_another_application();
    if (holds_next_start_) return nullptr;
    if (std::holds_alternative<ApplicationStart>(event_)) application_has_started_ = true;
    return &event_;
  }
  return nullptr;
}

std::optional<std::string_view> EventStream::next_line() {
  while (lines_ || files_opened_ < log_.files.size()) {
    try {
      if (!lines_) lines_.emplace(log_.files[files_opened_++].open_text());
      if (const auto line = lines_->next()) return line;
    } catch (const sdk::Error& error) {
      warn_({.cause = "a file of the log cannot be read",
             .detail = error.what(),
             .incomplete = true});
    }
    lines_.reset();
  }
  return std::nullopt;
}

bool EventStream::decode(std::string_view line) {
  const auto bad = decoder_.decode(line, event_);
  if (!bad) return true;
  const sdk::Place start = lines_->place();
  warn_({.file = file(),
         .place = {start.line, start.offset.value_or(0) + bad->offset},
         .cause =
             lines_->was_whole() ? "skipped a damaged line" : "skipped a last line that is cut off",
         .detail = lines_->was_whole() ? bad->cause : "",
         .incomplete = true});
  return false;
}

bool EventStream::starts_another_application() const {
  const auto* start = std::get_if<LogStart>(&event_);
  return start && application_has_started_ && start->rollover_number.value_or(0) == 0 &&
         lines_->place().line > 1;
}

// Databricks numbers its files within them.
void EventStream::check_rollover() {
  const auto* start = std::get_if<LogStart>(&event_);
  if (!start || !start->rollover_number) return;
  const std::int64_t number = *start->rollover_number;
  if (number > next_rollover_) {
    warn_({.file = file(),
           .place = {lines_->place().line},
           .cause = "a part of the log is missing",
           .detail = fmt::format("this is rollover {}, and {} was due", number, next_rollover_),
           .incomplete = true});
  }
  next_rollover_ = number + 1;
}

}  // namespace spark
