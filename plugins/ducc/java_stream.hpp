// Reads Java's object serialisation format as data. No class is loaded and nothing is called, and
// the stream's size, depth and memory are bounded.
#pragma once

#include <deque>
#include <variant>
#include <vector>

#include <analyzer/sdk.hpp>

namespace ducc::java {

namespace sdk = analyzer::sdk;

constexpr std::string_view stream_magic{"\xac\xed\x00\x05", 4};

// Returns the first object's class without its package, or "" if `head` ends before the name does.
std::string_view root_class(std::string_view head);

struct Class;
struct Object;

// A Value points into the Document that it came from, and must not outlive it. Classes gain
// and lose fields between releases, so fields are looked up by name, and a missing field is null.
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
  std::vector<const Class*> hierarchy;  // from the top superclass to this class; empty until read
};

struct Object {
  const Class* type = nullptr;
  std::vector<Value> fields;  // in the order of the class hierarchy
  std::vector<Value> extra;   // objects that writeObject added, or the elements of an object array
  bool whole = false;
};

// The first object of a stream, and all that it refers to.
class Document {
 public:
  // Reading stops at the first damage. Everything before that point remains available.
  explicit Document(const sdk::Entry& file);
  Document(const Document&) = delete;

  const Value& root() const { return root_; }
  const std::optional<sdk::Error>& damage() const { return damage_; }

 private:
  class Parser;

  std::string bytes_;
  std::deque<Class> classes_;
  std::deque<Object> objects_;
  Value root_;
  std::optional<sdk::Error> damage_;
};

}  // namespace ducc::java
