// Turns bytes into text where they enter the program, and fits text for a terminal.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace analyzer {

// Every message about invalid bytes contains this phrase.
constexpr std::string_view must_be_utf8 = "the text must be UTF-8";

// Returns the length of the longest prefix that is valid UTF-8.
std::size_t valid_utf8_length(std::string_view bytes);
// Replaces each invalid byte with U+FFFD. Use it for paths and messages, and TextDecoder for data.
std::string decode_utf8(std::string_view bytes);

// Decodes the data of one input, and remembers what it rejected. Threads may share it.
class TextDecoder {
 public:
  // Returns `bytes` if they are valid, and otherwise a copy that lives as long as the decoder.
  std::string_view decode(std::string_view bytes) {
    return valid_utf8_length(bytes) == bytes.size() ? bytes : keep_rejected(bytes);
  }
  // Returns a warning for the user if any bytes were invalid.
  std::optional<std::string> warning(const std::string& path) const;

 private:
  std::string_view keep_rejected(std::string_view bytes);

  std::mutex mutex_;
  std::set<std::string> rejected_;  // sorted, so that the warning does not depend on threads
};

// Returns one line that cannot control a terminal: controls become \n, \t, \x1b, \u202e and so on.
std::string printable(std::string_view text);
// Like printable(), but keeps tabs and line ends.
std::string printable_lines(std::string_view text);

// Returns the number of columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);
// Shortens printable text to `width` columns by cutting the middle, as names differ at either end.
std::string elide(std::string_view text, std::size_t width);

}  // namespace analyzer
