#include "text.hpp"

namespace spark {

std::optional<std::string_view> text_after(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string_view::npos) return std::nullopt;
  return text.substr(at + part.size());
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
