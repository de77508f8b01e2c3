#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "base/environment.hpp"
#include "base/human_units.hpp"
#include "base/secrets.hpp"
#include "base/unicode.hpp"

namespace analyzer {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";

bool is_dumb_terminal() { return environment("TERM") == "dumb"; }

// Returns zeros if the size is unknown.
winsize terminal_size(int descriptor) {
  winsize size{};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size : winsize{};
}

std::optional<std::size_t> terminal_width(int descriptor) {
  const std::size_t width = terminal_size(descriptor).ws_col;
  return width > 0 ? std::optional(width) : std::nullopt;
}

// Ignores a failure, since there is nowhere left to report it.
void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace

void say(std::string_view level, std::string_view message) {
  write_to_stderr(
      fmt::format("analyzer: {}: {}\n", level, printable(masked(std::string(message)))));
}

bool can_redraw_standard_output() { return ::isatty(STDOUT_FILENO) != 0 && !is_dumb_terminal(); }

std::size_t terminal_height() {
  constexpr std::size_t usual_height = 24;
  const std::size_t height = terminal_size(STDOUT_FILENO).ws_row;
  return height > 0 ? height : usual_height;
}

Style style_for(const Output& out) {
  Style style;
  if (out.is_terminal()) {
    style = {terminal_width(STDOUT_FILENO), environment("NO_COLOR").empty() && !is_dumb_terminal()};
  }
  const long columns = std::strtol(environment("COLUMNS").c_str(), nullptr, 10);
  if (columns > 0) style.width = static_cast<std::size_t>(columns);
  return style;
}

ProgressBar::ProgressBar()
    : enabled_(::isatty(STDERR_FILENO) != 0 && !is_dumb_terminal()),
      next_drawing_(start_ + 500ms) {}

void ProgressBar::show(const Progress& progress) {
  constexpr int cells = 24;
  const Time::time_point now = Time::now();
  if (!enabled_ || now < next_drawing_) return;
  next_drawing_ = now + 80ms;

  // Where the total is unknown, a block moves along instead.
  const auto moving = static_cast<int>((now - start_) / 100ms % cells);
  std::string line = "[";
  for (int cell = 0; cell < cells; ++cell) {
    line += (progress.fraction ? cell < *progress.fraction * cells : cell == moving) ? "█" : "░";
  }
  line += progress.fraction ? fmt::format("] {:3.0f}%", *progress.fraction * 100) : "]";
  if (progress.bytes_read > 0) line += "  " + human_bytes(static_cast<double>(progress.bytes_read));
  line += fmt::format("  {:.1f} s", std::chrono::duration<double>(now - start_).count());
  // Shorten the line to fit, since a line that wraps cannot be erased.
  write_to_stderr(
      fmt::format("{}{}", erase_line, elide(line, terminal_width(STDERR_FILENO).value_or(80) - 1)));
  visible_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(visible_, false)) write_to_stderr(erase_line);
}

}  // namespace analyzer
