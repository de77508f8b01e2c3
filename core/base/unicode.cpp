#include "base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "base/secrets.hpp"

namespace analyzer {
namespace {

constexpr std::string_view replacement_character = "\uFFFD";

struct Character {
  std::string_view bytes;
  utf8proc_int32_t code;  // negative for an invalid byte
};

Character take_character(std::string_view& text) {
  utf8proc_int32_t code = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t length = 1;
  if (code >= 0x80) {
    length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                              static_cast<utf8proc_ssize_t>(text.size()), &code);
  }
  const Character character{text.substr(0, length < 0 ? 1 : length), length < 0 ? -1 : code};
  text.remove_prefix(character.bytes.size());
  return character;
}

std::size_t width_of(Character character) {
  return character.code < 0x80 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(character.code));
}

// Matches control characters, line separators, and the marks that reverse the text after them.
bool is_terminal_control(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape_of(utf8proc_int32_t code) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  return code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
}

std::string escape_controls(std::string_view text, bool keep_layout) {
  const auto is_plain = [](char each) { return each >= ' ' && each <= '~'; };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    const bool layout = code == '\n' || code == '\t' || (code == '\r' && text.starts_with('\n'));
    if (code < 0) {
      shown += replacement_character;
    } else if (is_terminal_control(code) && !(keep_layout && layout)) {
      shown += escape_of(code);
    } else {
      shown += bytes;
    }
  }
  return shown;
}

}  // namespace

std::size_t valid_utf8_length(std::string_view bytes) {
  // Nearly all text is ASCII, which is checked eight bytes at a time. The last read overlaps.
  constexpr std::uint64_t high_bits = 0x8080808080808080U;
  std::uint64_t bits = 0, word = 0;
  for (std::size_t at = 0; bytes.size() >= sizeof word && at < bytes.size(); at += sizeof word) {
    std::memcpy(&word, &bytes[std::min(at, bytes.size() - sizeof word)], sizeof word);
    bits |= word;
  }
  if (bytes.size() >= sizeof word && (bits & high_bits) == 0) return bytes.size();
  for (std::string_view rest = bytes; !rest.empty();) {
    if (take_character(rest).code < 0) return bytes.size() - rest.size() - 1;
  }
  return bytes.size();
}

std::string decode_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto [character, code] = take_character(bytes);
    text += code < 0 ? replacement_character : character;
  }
  return text;
}

std::string_view TextDecoder::keep_rejected(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  return *rejected_.insert(decode_utf8(bytes)).first;
}

std::optional<std::string> TextDecoder::warning(const std::string& path) const {
  constexpr std::size_t max_example_width = 60;
  if (rejected_.empty()) return std::nullopt;
  return fmt::format("{}: {}; other bytes are shown as {}, as in '{}'", path, must_be_utf8,
                     replacement_character, elide(masked(*rejected_.begin()), max_example_width));
}

std::string printable(std::string_view text) { return escape_controls(text, false); }

std::string printable_lines(std::string_view text) { return escape_controls(text, true); }

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text));
  return width;
}

std::string elide(std::string_view text, std::size_t width) {
  const std::size_t whole = display_width(text);
  if (whole <= width) return std::string(text);
  if (width == 0) return {};
  const std::size_t head_width = (width - 1) / 3;
  const std::size_t tail_width = width - 1 - head_width;
  std::string head;
  for (std::size_t passed = 0; whole - passed > tail_width;) {
    const Character character = take_character(text);
    passed += width_of(character);
    if (passed <= head_width) head += character.bytes;
  }
  return fmt::format("{}…{}", head, text);
}

}  // namespace analyzer
