// Converts between the plugin interface's C types and the host's types. Malformed data throws
// InterfaceViolation.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <analyzer/abi/plugin.h>

#include "base/unicode.hpp"
#include "model/value.hpp"

namespace analyzer {

// The plugin broke a rule of the interface.
struct InterfaceViolation : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A length above these limits was never initialised, or is a negative number.
constexpr std::size_t max_abi_length = 0x7fff'ffff;
constexpr std::size_t max_abi_struct_bytes = 64 << 10;

template <class T>
std::span<T> span_of(T* items, std::size_t count) {
  if (count > max_abi_length) throw InterfaceViolation("an impossible length");
  if (!items && count > 0) throw InterfaceViolation("a null pointer has a length");
  return {items, count};
}

inline std::string_view view_of(analyzer_text text) {
  return {span_of(text.data, text.size).data(), text.size};
}

inline std::string string_of(analyzer_text text) { return std::string(view_of(text)); }

// Decodes a message, which may quote damaged input. A run's data uses the run's TextDecoder.
inline std::string message_text(analyzer_text text) { return decode_utf8(view_of(text)); }

inline analyzer_text to_abi(std::string_view text) { return {text.data(), text.size()}; }

inline std::optional<std::int64_t> from_abi(analyzer_optional number) {
  return number.known ? std::optional(number.value) : std::nullopt;
}

inline analyzer_optional to_abi(std::optional<std::int64_t> number) {
  return {number.value_or(0), number.has_value()};
}

inline Type type_from_abi(analyzer_type type) {
  if (type > ANALYZER_TYPE_TEXT) throw InterfaceViolation("an unknown type");
  return static_cast<Type>(type);
}

// Writes in place, since copying a value that was only just written stalls the processor.
inline void read_value(const analyzer_value& given, Value& value) {
  switch (type_from_abi(given.type)) {
    case Type::null:
      value.emplace<std::monostate>();
      break;
    case Type::boolean:
      value.emplace<bool>(given.as.integer != 0);
      break;
    case Type::integer:
      value.emplace<std::int64_t>(given.as.integer);
      break;
    case Type::real:
      value.emplace<double>(given.as.real);
      break;
    case Type::text:
      value.emplace<std::string_view>(view_of(given.as.text));
  }
}

// Reads a struct that starts with its size, and may be shorter or longer than the host's own.
template <class T>
T read_sized(const T* given) {
  std::size_t size = 0;
  if (given) std::memcpy(&size, given, sizeof size);
  if (size < sizeof size || size > max_abi_struct_bytes) {
    throw InterfaceViolation("a struct is null or its size is not set");
  }
  T known{};
  if (size >= sizeof known) {
    std::memcpy(&known, given, sizeof known);
  } else {
    std::memcpy(&known, given, size);
  }
  return known;
}

template <class T, class Visit>
void for_each_sized(const T* first, std::size_t count, Visit visit) {
  const std::size_t stride = span_of(first, count).empty() ? 0 : read_sized(first).size;
  for (std::size_t i = 0; i < count; ++i) {
    const T* each = reinterpret_cast<const T*>(reinterpret_cast<const char*>(first) + i * stride);
    const bool is_own_size = stride == sizeof(T);
    if ((is_own_size ? each->size : read_sized(each).size) != stride) {
      throw InterfaceViolation("the structs of an array differ in size");
    }
    is_own_size ? visit(*each) : visit(read_sized(each));
  }
}

template <class Enum>
Enum enum_from_abi(std::uint32_t given, Enum last) {
  if (given > static_cast<std::uint32_t>(last)) throw InterfaceViolation("an unknown constant");
  return static_cast<Enum>(given);
}

}  // namespace analyzer
