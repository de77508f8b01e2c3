// Writes messages and the progress bar to standard error, and detects the terminal's style.
#pragma once

#include <chrono>
#include <string_view>

#include "render/formats.hpp"
#include "worker/worker_pool.hpp"

namespace analyzer {

// Prints "analyzer: <level>: <message>" as one printable line.
void say(std::string_view level, std::string_view message);

bool can_redraw_standard_output();
// Returns the number of lines of the terminal on standard output.
std::size_t terminal_height();

// Enables colour on a terminal, unless $NO_COLOR is set. The width is $COLUMNS or the terminal's.
Style style_for(const Output& out);

// Appears on a terminal after half a second of work. Call clear() before any other output.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(const Progress& progress);
  void clear();
  // Clears the bar and never shows it again.
  void disable() {
    clear();
    enabled_ = false;
  }

 private:
  using Time = std::chrono::steady_clock;
  bool enabled_;
  bool visible_ = false;
  Time::time_point start_ = Time::now();
  Time::time_point next_drawing_;
};

}  // namespace analyzer
