#include "text.hpp"

#include <charconv>

namespace spark {

std::optional<std::string_view> text_after(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string_view::npos) return std::nullopt;
  return text.substr(at + part.size());
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& each : lower) {
    if (each >= 'A' && each <= 'Z') each += 'a' - 'A';
  }
  return lower;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string label_of(std::string_view text) {
  constexpr std::size_t most_bytes = 300;
  std::string label;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    const bool within_character = byte >> 6U == 0b10U;
    if (label.size() >= most_bytes + (within_character ? 3 : 0)) return label + "...";
    if (byte > ' ') {
      label += each;
    } else if (!label.empty() && label.back() != ' ') {
      label += ' ';
    }
  }
  if (label.ends_with(' ')) label.pop_back();
  return label;
}

}  // namespace spark
