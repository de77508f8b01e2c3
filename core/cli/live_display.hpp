// Redraws the terminal for `--watch`. Like top, it draws on the ordinary screen and changes no mode
// of the terminal, so the last frame stays in the scrollback however the program ends or stops.
#pragma once

#include <string>

#include "base/strings.hpp"

namespace analyzer {

class LiveDisplay {
 public:
  LiveDisplay() = default;
  LiveDisplay(const LiveDisplay&) = delete;
  // Erases the frame, to make way for the final result.
  ~LiveDisplay();

  // Shows as many lines of `body` as fit above `footer`. An interrupt prints all of `body`. Both
  // texts must be printable, apart from line ends and our own colour codes.
  void show(const std::string& body, const std::string& footer);

 private:
  std::string frame_;  // what the terminal shows
};

}  // namespace analyzer
