// The lines of a stream or of a text, for a reader that must look ahead.
#pragma once

#include <deque>

#include <analyzer/sdk/lines.hpp>

namespace analyzer::table {

class LineQueue {
 public:
  explicit LineQueue(sdk::Stream stream) : lines_(std::move(stream)) {}
  explicit LineQueue(std::string_view text) : text_(text) {}

  // The line is valid until the next call of either function.
  std::optional<std::string_view> next() {
    ++number_;
    if (ahead_.empty()) return read();
    current_ = std::move(ahead_.front());
    ahead_.pop_front();
    return current_;
  }

  // Returns the line that next() will give after `distance` others. It is valid until then.
  std::optional<std::string_view> peek(std::size_t distance) {
    while (ahead_.size() <= distance) {
      const auto line = read();
      if (!line) return std::nullopt;
      ahead_.emplace_back(*line);
    }
    return ahead_[distance];
  }

  void skip(std::size_t count) {
    while (count-- > 0) next();
  }
  std::int64_t number() const { return number_; }

 private:
  std::optional<std::string_view> read() {
    if (text_.empty() && lines_) {
      const auto line = lines_->next();
      if (!line || line->empty()) return line;
      text_ = *line;
    }
    if (text_.empty()) return std::nullopt;
    std::string_view line = text_.substr(0, text_.find(line_end_));
    // Excel on a Mac can end each line with CR alone, so that the whole file looks like one line.
    if (std::exchange(is_first_, false) && !line.empty() && line.find('\r') < line.size() - 1) {
      line_end_ = '\r';
      line = line.substr(0, line.find(line_end_));
    }
    text_.remove_prefix(std::min(line.size() + 1, text_.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  std::optional<sdk::Lines> lines_;
  std::string_view text_;  // what is left of the text, or of the stream's line
  char line_end_ = '\n';
  bool is_first_ = true;
  std::deque<std::string> ahead_;
  std::string current_;
  std::int64_t number_ = 0;
};

}  // namespace analyzer::table
