#include "spark/java.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <analyzer/json.hpp>
#include <analyzer/unicode.hpp>
#include <fmt/format.h>

namespace spark::java {
namespace {

namespace json = analyzer::json;
namespace unicode = analyzer::unicode;

bool is_full_width(char32_t character) {
  constexpr std::array<std::pair<char32_t, char32_t>, 8> ranges{{{0x1100, 0x115f},
                                                                 {0x2e80, 0xa4cf},
                                                                 {0xac00, 0xd7a3},
                                                                 {0xf900, 0xfaff},
                                                                 {0xfe10, 0xfe19},
                                                                 {0xfe30, 0xfe6f},
                                                                 {0xff00, 0xff60},
                                                                 {0xffe0, 0xffe6}}};
  return character >= ranges.front().first && std::ranges::any_of(ranges, [&](const auto& range) {
           return character >= range.first && character <= range.second;
         });
}

std::string with_point(const std::string& digits) {
  return digits.find('.') == std::string::npos ? digits + ".0" : digits;
}

}  // namespace

std::string double_text(double value) {
  const double size = std::abs(value);
  if (size == 0 || (size >= 1e-3 && size < 1e7)) return with_point(fmt::format("{}", value));
  std::array<char, 32> buffer{};
  const std::string text(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr);
  const std::size_t e = text.find('e');
  return fmt::format("{}E{}", with_point(text.substr(0, e)), std::stoi(text.substr(e + 1)));
}

double rounded(double value, int places) {
  const std::string shortest = fmt::format("{}", value);
  const auto scaled = json::Value{json::Kind::number, shortest}.scaled(places);
  return scaled ? static_cast<double>(*scaled) / std::pow(10, places) : value;
}

std::string fixed_text(double value, int places) {
  return fmt::format("{:.{}f}", rounded(value, places), places);
}

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char each) { return static_cast<unsigned char>(each) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string escaped(std::string_view text) {
  constexpr std::string_view letters = "abtnvfr";  // of the characters from '\a' to '\r'
  std::string result;
  result.reserve(text.size());
  for (const char each : text) {
    if (each >= '\a' && each <= '\r') {
      result += {'\\', letters[each - '\a']};
    } else {
      result += each;
    }
  }
  return result;
}

std::size_t width(std::string_view text) {
  std::size_t total = 0;
  while (!text.empty()) {
    const char32_t character = unicode::take_character(text);
    total += is_full_width(character) ? 2 : unicode::utf16_units(character);
  }
  return total;
}

}  // namespace spark::java
