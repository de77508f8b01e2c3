// The contents of a Java serialisation stream, as plain data. Classes gain and lose fields between
// releases, so fields are looked up by name, and a missing field is a null Value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace ducc::java {

struct Class;
struct Object;

// A Value points into the Document that it came from, and must not outlive it.
struct Value {
  // A string or an enum constant is in modified UTF-8. Floating-point numbers are not kept.
  std::variant<std::monostate, std::int64_t, std::string_view, const Object*, const Class*> data;

  bool is_null() const { return data.index() == 0; }
  // Whether this is an object that was read completely, before the stream ended.
  bool is_whole() const;

  Value operator[](std::string_view field) const;
  // Accepts a primitive, a wrapper such as Long or AtomicLong, or a string of digits.
  std::optional<std::int64_t> integer() const;
  std::optional<std::string> text() const;
  // Returns the values of any of the JDK's maps, in the stream's order.
  std::vector<Value> map_values() const;
};

struct Field {
  char type;  // the JVM's type letter, such as 'J' for long
  std::string_view name;
};

struct Class {
  std::string_view name;
  std::uint8_t flags = 0;
  std::vector<Field> fields;
  std::vector<const Class*>
      hierarchy;  // topmost superclass first, this class last; empty until read
};

struct Object {
  const Class* type = nullptr;
  std::vector<Value> fields;  // in the order of the class hierarchy
  std::vector<Value> extra;   // objects that writeObject added, or the elements of an object array
  bool whole = false;
};

}  // namespace ducc::java
