// What a Java serialisation stream holds, as plain data. Classes gain and lose fields from release
// to release, so fields are found by name, and asking for what is not there gives null.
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

// It refers to the Document that it came from.
struct Value {
  // A string or an enum constant is in modified UTF-8. Floating-point numbers are not kept.
  std::variant<std::monostate, std::int64_t, std::string_view, const Object*, const Class*> data;

  bool is_null() const { return data.index() == 0; }
  // False for an object within which the stream ends.
  bool is_whole() const;

  Value operator[](std::string_view field) const;
  // Of a primitive, a Long, an AtomicLong or the like, or a string of digits.
  std::optional<std::int64_t> integer() const;
  std::optional<std::string> text() const;
  // Of any of the JDK's maps, in the stream's order.
  std::vector<Value> map_values() const;
};

struct Field {
  char type;  // the JVM's letter for it
  std::string_view name;
};

struct Class {
  std::string_view name;
  std::uint8_t flags = 0;
  std::vector<Field> fields;
  std::vector<const Class*> lineage;  // from the topmost superclass to itself; empty until read
};

struct Object {
  const Class* type = nullptr;
  std::vector<Value> fields;  // along the lineage
  std::vector<Value> extra;   // what writeObject added, less raw blocks; or an array's objects
  bool whole = false;
};

}  // namespace ducc::java
