// Walks through a JSON document, and keeps only the wanted columns of its records.
//
// A record may need a field of an enclosing object, which can come after it. So each element on the
// way to the records gets a Scope, which holds the columns found in it and points to the outer one.
#pragma once

#include <set>

#include <analyzer/json.hpp>

#include "mapping/rows.hpp"

namespace mapping {

namespace json = analyzer::json;

struct Scope {
  std::shared_ptr<Scope> outer;
  std::string texts;  // the values of the columns, one after the other
  std::vector<std::pair<std::uint32_t, std::size_t>> ends;  // each column, and where its text ends

  void set(std::size_t column, std::string_view text);
  // Fills in the cells that this scope and the outer ones hold.
  void copy_to(std::vector<std::string_view>& cells) const;
};

class JsonWalk {
 public:
  // A column is a path from the record such as "status.code", or one from the document such as
  // "$.jobs[].queue".
  JsonWalk(const Input& input, const Strings& columns);

  // Makes a reader that feeds this walk. Call start() before each document.
  json::Reader& reader() { return reader_; }
  void start();

  std::vector<std::shared_ptr<Scope>> records, documents;  // the caller empties these
  std::vector<bool> has_seen;                              // by column
  std::set<std::string> keys_seen;  // some of the records' keys, to suggest in place of a mistake
  std::function<void()> on_new_column;

 private:
  // One step of the paths that are wanted.
  struct PathNode {
    std::map<std::string, std::unique_ptr<PathNode>> members;  // by heading key, "*" and "[]"
    std::vector<std::size_t> columns;
    bool opens_scope = false, is_record = false, is_nested_document = false, is_wrapper = false;
    bool is_in_scope_of_document = true;

    const PathNode* find(const std::string& key) const;
  };

  // An object or a list that is open.
  struct Container {
    const PathNode* node = nullptr;  // null if nothing in it is wanted
    const PathNode* next = nullptr;  // the node of its next value
    std::shared_ptr<Scope> scope, document;
    std::string key;  // of its next value
    bool is_list = false, is_nested = false, has_items = false, is_captured = false;
  };

  PathNode& node_at(std::string_view path, bool is_of_records);
  void enter(Container& value);
  void descend(Container& nested) const;
  void store(const Container& value, std::string_view text);
  void on_value(const json::Value& value);
  void on_key(std::string_view key);
  void on_end();
  void append_to_captures(std::string_view text);

  const Input& input_;
  PathNode root_;
  const PathNode* record_node_ = nullptr;
  std::optional<std::size_t> key_column_;
  std::vector<Container> open_;
  Strings captures_;  // the JSON text so far of each open container that is a column
  json::Node everything_;
  json::Reader reader_{everything_};
};

}  // namespace mapping
