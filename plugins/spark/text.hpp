#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spark {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <class Parts>
bool contains_any(std::string_view text, const Parts& parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

template <class Texts>
bool is_one_of(std::string_view text, const Texts& texts) {
  return std::ranges::find(texts, text) != std::end(texts);
}

template <class Prefixes>
bool starts_with_any(std::string_view text, const Prefixes& prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view each) { return text.starts_with(each); });
}

// What follows the first `part`, if there is one.
std::optional<std::string_view> text_after(std::string_view text, std::string_view part);
std::string lower_case(std::string_view text);  // of ASCII letters

// None unless the whole text is a 64-bit integer.
std::optional<std::int64_t> whole_number(std::string_view text);

// The start of a description or message, on one line.
std::string label_of(std::string_view text);

}  // namespace spark
