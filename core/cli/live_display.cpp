#include "cli/live_display.hpp"

#include <analyzer/sdk/text.hpp>
#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "cli/terminal.hpp"

namespace analyzer {
namespace {

constexpr const char* go_home = "\x1b[H";
constexpr const char* erase_below = "\x1b[J";
constexpr const char* erase_whole_line = "\x1b[2K";
// A line that wrapped would push the frame's top off the screen.
constexpr const char* stop_wrapping = "\x1b[?7l";
constexpr const char* resume_wrapping = "\x1b[?7h";

// Erasing from the very first cell would make tmux and others save the frame in the scrollback.
std::string erase_frame() {
  return fmt::format("{0}{1}\n{2}{0}", go_home, erase_whole_line, erase_below);
}

std::vector<std::string_view> lines_in(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return sdk::split(text, '\n');
}

// The last line of the terminal stays empty, for the cursor.
std::string frame_of(const std::string& body, const std::string& footer, std::size_t height) {
  const std::size_t room = std::max<std::size_t>(height, 2) - 1;
  std::vector<std::string_view> lines = lines_in(body), last_lines = lines_in(footer);
  last_lines.resize(std::min(last_lines.size(), room / 2));
  if (lines.size() + last_lines.size() < room) {
    lines.emplace_back();
  } else {
    lines.resize(room - last_lines.size());
    if (lines.size() > 1) lines.back() = "  ...";
  }
  append_all(lines, last_lines);
  std::string frame = std::string(go_home) + stop_wrapping;
  for (const std::string_view line : lines) frame.append(erase_whole_line).append(line) += '\n';
  return frame + resume_wrapping + erase_below;
}

void write_to_terminal(std::string_view text) {
  Output out;
  out.write_trusted(text);
  out.commit();
}

}  // namespace

LiveDisplay::~LiveDisplay() {
  try {
    if (!frame_.empty()) write_to_terminal(erase_frame());
  } catch (const std::system_error&) {
    // The terminal has gone, which writing the result will report.
  }
}

void LiveDisplay::show(const std::string& body, const std::string& footer) {
  const std::size_t height = terminal_height();
  std::string frame = frame_of(body, footer, height);
  print_on_interrupt(resume_wrapping + erase_frame() + body);
  if (frame == frame_) return;
  // Before the first frame, print empty lines, so that the user's earlier output scrolls out of the
  // way and is not overwritten.
  write_to_terminal(std::string(frame_.empty() ? height - 1 : 0, '\n') + frame);
  frame_ = std::move(frame);
}

}  // namespace analyzer
