// The paths that the JSON targets ask for. Both the SDK's reader and the reference write what they
// find at these paths to a transcript, and the two transcripts must be equal.
#pragma once

#include <deque>
#include <map>
#include <string>

#include <analyzer/json.hpp>

namespace fuzz {

// A json::Node, and a plain copy of its links and handlers for the reference to follow.
struct JsonPath {
  analyzer::json::Node& node;
  char name;
  bool wants_values, wants_keys, wants_ends;
  std::map<std::string, const JsonPath*, std::less<>> members{};
  const JsonPath* other_members = nullptr;
  const JsonPath* elements = nullptr;
};

// What a handler can learn from a number besides its text.
struct JsonFigures {
  std::optional<double> real;
  std::optional<std::int64_t> integer, thousandths;
};

struct JsonTranscript {
  void add_value(const JsonPath& path, analyzer::json::Kind kind, std::string_view value);
  void add_figures(const JsonFigures& figures);
  void add_key(const JsonPath& path, std::string_view key);
  void add_end(const JsonPath& path);

  std::string text;
};

// The nodes have every sort of link and handler that a plugin can set up:
//
//   outer       {"l": list, "a": everything}
//   list        [record, ...] or {"any key": entry, ...}
//   record      {"v": value, "t": value, "m": map, "k": keyed, "c": list, "a": everything}
//   entry       {"v": value, "t": value}
//   map         {"any key": value}, with a handler for the keys
//   keyed       {"v": value}, with a handler for all the keys
//   everything  any value, with all that lies below it
//
// All other members are unwanted, so the reader may skip them.
class JsonPaths {
 public:
  JsonPaths();
  JsonPaths(const JsonPaths&) = delete;

  // Returns one of `everything`, `outer`, `list` and `record`, to serve as the root.
  const JsonPath& root(std::size_t choice) const { return *roots_.at(choice % roots_.size()); }
  const JsonPath& list() const { return root(2); }

  JsonTranscript transcript;  // the nodes' handlers write to it

 private:
  JsonPath& add(analyzer::json::Node& node, char name, std::string_view handlers);
  JsonPath& add_member(JsonPath& object, const std::string& key, std::string_view handlers);

  analyzer::json::Node outer_;
  std::deque<JsonPath> paths_;
  std::array<const JsonPath*, 4> roots_{};
};

}  // namespace fuzz
