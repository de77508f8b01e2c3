// Writes all our JSON: results, traces, the page's data and a fleet's lines. Boost.JSON only
// escapes the strings, as its serializer needs the whole document as a tree and writes 100.0 as
// 1E2.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "model/value.hpp"

namespace analyzer {

// Appends to a string. The caller may empty that string at any time, to stream a large document.
class JsonWriter {
 public:
  enum Layout : std::uint8_t {
    compact,   // {"a":1,"b":2}
    one_line,  // {"a": 1, "b": 2}
    indented,  // one member on each line
  };

  explicit JsonWriter(std::string& text, Layout layout = compact) : text_(text), layout_(layout) {}

  // A container has the writer's layout unless it is given its own.
  JsonWriter& begin_object() { return begin("{}", layout_); }
  JsonWriter& begin_object(Layout layout) { return begin("{}", layout); }
  JsonWriter& begin_array() { return begin("[]", layout_); }
  JsonWriter& end();

  JsonWriter& key(std::string_view name);
  // A text must be UTF-8. A real that is not finite becomes null.
  JsonWriter& value(const Value& value);
  JsonWriter& member(std::string_view name, const Value& content) {
    return key(name).value(content);
  }
  // Adds a value that is JSON already.
  JsonWriter& raw(std::string_view json);

  std::size_t depth() const { return depth_; }

 private:
  struct Container {
    char closing_bracket;
    Layout layout;
    bool is_empty;
  };

  JsonWriter& begin(std::string_view brackets, Layout layout);
  void start_element();

  std::string& text_;
  Layout layout_;
  std::array<Container, 8> open_{};
  std::size_t depth_ = 0;
  bool follows_key_ = false;
};

}  // namespace analyzer
