// Implements <analyzer/unicode.hpp> on top of utf8proc.
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <optional>

#include <analyzer/unicode.hpp>

namespace analyzer::unicode {
namespace {

constexpr char32_t replacement = 0xfffd;

// Returns the ten payload bits of a surrogate at the start of `bytes`. `half` selects high or low.
std::optional<int> surrogate_bits(std::string_view bytes, int half) {
  if (bytes.size() < 3 || bytes[0] != '\xed' || (bytes[1] & 0xf0) != half) return std::nullopt;
  return (bytes[1] & 0x0f) << 6 | (bytes[2] & 0x3f);
}

char32_t take_modified_character(std::string_view& bytes) {
  constexpr int high_half = 0xa0;
  constexpr int low_half = 0xb0;
  if (bytes.starts_with("\xc0\x80")) {
    bytes.remove_prefix(2);
    return 0;
  }
  const auto high = surrogate_bits(bytes, high_half);
  if (!high && !surrogate_bits(bytes, low_half)) return take_character(bytes);
  bytes.remove_prefix(3);
  const auto low = surrogate_bits(bytes, low_half);
  if (!high || !low) return replacement;
  bytes.remove_prefix(3);
  return 0x10000 + (*high << 10 | *low);
}

}  // namespace

char32_t take_character(std::string_view& text) {
  if (const auto first = static_cast<unsigned char>(text.front()); first < 0x80) {
    text.remove_prefix(1);
    return first;
  }
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? code : replacement;
}

std::size_t utf16_length(std::string_view text) {
  // The loop has no early exit, so that the compiler can vectorise it.
  unsigned char bits = 0;
  for (const char each : text) bits |= static_cast<unsigned char>(each);
  if (bits < 0x80) return text.size();
  std::size_t units = 0;
  while (!text.empty()) units += utf16_units(take_character(text));
  return units;
}

std::string utf16_prefix(std::string_view text, std::size_t units) {
  std::string_view rest = text;
  while (!rest.empty() && units > 0) {
    const std::size_t kept = text.size() - rest.size();
    const std::size_t needed = utf16_units(take_character(rest));
    if (needed > units) return std::string(text.substr(0, kept)) + '?';
    units -= needed;
  }
  return std::string(text.substr(0, text.size() - rest.size()));
}

bool utf16_less(std::string_view a, std::string_view b) {
  // UTF-8 sorts like UTF-16, except that in UTF-16 U+E000 to U+FFFF come after the surrogates.
  const auto rank = [](char each) {
    const int byte = static_cast<unsigned char>(each);
    return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
  };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

std::string from_modified_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto code = static_cast<utf8proc_int32_t>(take_modified_character(bytes));
    text.append(encoded.begin(), encoded.begin() + utf8proc_encode_char(code, encoded.data()));
  }
  return text;
}

}  // namespace analyzer::unicode
