#include "text.hpp"

namespace spark {

std::optional<std::string_view> text_after(std::string_view text, std::string_view part) {
  const std::size_t at = text.find(part);
  if (at == std::string_view::npos) return std::nullopt;
  return text.substr(at + part.size());
}

std::string without_expression_ids(std::string_view text) {
  std::string plain;
  for (std::size_t mark = 0; (mark = text.find('#')) != std::string_view::npos;) {
    const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789", mark + 1));
    const bool is_id = end > mark + 1;
    plain += text.substr(0, is_id ? mark : end);
    text.remove_prefix(end);
    if (is_id && text.starts_with('L')) text.remove_prefix(1);
  }
  return plain.append(text);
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
