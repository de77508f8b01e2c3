#include "fuzz/json_paths.hpp"

#include <bit>
#include <charconv>

namespace fuzz {
namespace {

namespace json = analyzer::json;

void append_figure(std::string& text, std::optional<std::int64_t> figure) {
  std::array<char, 24> digits{' '};
  char* const start = digits.data() + 1;
  text.append(digits.data(),
              figure ? std::to_chars(start, digits.data() + digits.size(), *figure).ptr : start);
}

void alias(JsonPath& object, const std::string& key, const JsonPath& member) {
  object.node.alias(key, member.node);
  object.members[key] = &member;
}

}  // namespace

void JsonTranscript::add_value(const JsonPath& path, json::Kind kind, std::string_view value) {
  text.append({'\n', path.name, '=', "0bnsoa"[static_cast<int>(kind)], ' '}).append(value);
}

void JsonTranscript::add_figures(const JsonFigures& figures) {
  append_figure(text, figures.integer);
  append_figure(text, figures.thousandths);
  // Comparing the bits also tells 0 from -0.
  if (figures.real) append_figure(text, std::bit_cast<std::int64_t>(*figures.real));
}

void JsonTranscript::add_key(const JsonPath& path, std::string_view key) {
  text.append({'\n', path.name, ':'}).append(key);
}

void JsonTranscript::add_end(const JsonPath& path) { text.append({'\n', path.name, ';'}); }

// `handlers` has the letters of those that the node gets: v for values, k for keys, e for ends.
JsonPath& JsonPaths::add(json::Node& node, char name, std::string_view handlers) {
  const auto has = [&](char letter) { return handlers.find(letter) != std::string_view::npos; };
  JsonPath& path = paths_.emplace_back(JsonPath{node, name, has('v'), has('k'), has('e')});
  if (path.wants_values) {
    node.on_value([this, &path](const json::Value& value) {
      transcript.add_value(path, value.kind, value.text);
      if (value.kind == json::Kind::number)
        transcript.add_figures({value.real(), value.integer(), value.scaled(3)});
    });
  }
  if (path.wants_keys)
    node.on_key([this, &path](std::string_view key) { transcript.add_key(path, key); });
  if (path.wants_ends) node.on_end([this, &path] { transcript.add_end(path); });
  return path;
}

JsonPath& JsonPaths::add_member(JsonPath& object, const std::string& key,
                                std::string_view handlers) {
  JsonPath& member = add(object.node[key], key.front(), handlers);
  object.members[key] = &member;
  return member;
}

JsonPaths::JsonPaths() {
  JsonPath& outer = add(outer_, 'O', "ve");
  JsonPath& everything = add_member(outer, "a", "vke");
  everything.node.match_all_below();
  everything.other_members = everything.elements = &everything;

  JsonPath& list = add_member(outer, "l", "ke");
  JsonPath& record = add(list.node.elements(), 'R', "ve");
  JsonPath& entry = add(list.node.other_members(), 'E', "e");
  list.elements = &record;
  list.other_members = &entry;
  for (const char* key : {"v", "t"}) alias(entry, key, add_member(record, key, "v"));

  JsonPath& map = add_member(record, "m", "k");
  map.other_members = &add(map.node.other_members(), 'M', "v");
  add_member(add_member(record, "k", "ke"), "v", "v");
  alias(record, "c", list);
  alias(record, "a", everything);
  roots_ = {&everything, &outer, &list, &record};
}

}  // namespace fuzz
