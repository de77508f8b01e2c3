// Defines Value, which holds a cell of a table or the value of a metric.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace analyzer {

// A Value does not own its text.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string_view>;

// The enumerators are in the order of Value's alternatives.
enum class Type : std::uint8_t { null, boolean, integer, real, text };

inline Type type_of(const Value& value) { return static_cast<Type>(value.index()); }
inline bool is_null(const Value& value) { return type_of(value) == Type::null; }

inline std::string_view name_of(Type type) {
  constexpr std::string_view names[] = {"null", "boolean", "integer", "real", "text"};
  return names[static_cast<int>(type)];
}

// Returns whether a column or metric of this type accepts the value. A column of reals accepts
// integers, and keeps them exact.
inline bool fits_type(const Value& value, Type type) {
  return is_null(value) || type_of(value) == type ||
         (type == Type::real && type_of(value) == Type::integer);
}

template <class T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

inline Value text_or_null(std::string_view text) { return text.empty() ? Value() : Value(text); }

template <class T>
std::optional<T> optional_of(const Value& value) {
  const T* held = std::get_if<T>(&value);
  return held ? std::optional(*held) : std::nullopt;
}

// Returns an integer or a real as a double, and nullopt for any other value.
inline std::optional<double> number_of(const Value& value) {
  if (const auto integer = optional_of<std::int64_t>(value)) return static_cast<double>(*integer);
  return optional_of<double>(value);
}

// Appends a boolean or a number so that it reads back exactly. A whole real ends in ".0", so that
// it also reads back as a real.
void append_exact(std::string& text, const Value& value);

}  // namespace analyzer
