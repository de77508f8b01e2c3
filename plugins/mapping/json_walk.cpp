#include "mapping/json_walk.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>

namespace mapping {
namespace {

constexpr const char* any_member = "*";
constexpr const char* any_element = "[]";
constexpr std::size_t most_keys_seen = 200;

std::string as_json(const json::Value& value) {
  if (value.kind == json::Kind::string) return boost::json::serialize(value.text);
  return value.kind == json::Kind::number && !value.real() ? "null" : std::string(value.text);
}

// SQL has numbers in place of true and false.
std::string_view as_cell(const json::Value& value) {
  if (value.kind == json::Kind::boolean) return value.text == "true" ? "1" : "0";
  return value.kind == json::Kind::null ? "" : value.text;
}

}  // namespace

void Scope::set(std::size_t column, std::string_view text) {
  texts += text;
  ends.emplace_back(column, texts.size());
}

void Scope::copy_to(std::vector<std::string_view>& cells) const {
  if (outer) outer->copy_to(cells);
  for (std::size_t start = 0; const auto& [column, end] : ends) {
    cells[column] = std::string_view(texts).substr(start, end - start);
    start = end;
  }
}

const JsonWalk::PathNode* JsonWalk::PathNode::find(const std::string& key) const {
  const auto found = members.find(key);
  return found == members.end() ? nullptr : found->second.get();
}

JsonWalk::JsonWalk(const Input& input, const Strings& columns)
    : has_seen(columns.size()), input_(input) {
  std::string_view records_path = input.records_path;
  if (records_path.starts_with('$')) records_path.remove_prefix(1);
  const std::string in_record = std::string(records_path) + ".";
  node_at(records_path, true).is_record = true;
  record_node_ = &node_at(records_path, true);
  for (const std::string& key : input.wrapper_keys) node_at(key, false).is_wrapper = true;
  if (!input.nested_key.empty())
    node_at(in_record + input.nested_key, false).is_nested_document = true;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& name = columns[i];
    if (name == key_column) key_column_ = i;
    if (name == key_column || name == path_column) continue;
    PathNode& node = node_at(name.starts_with("$.") ? name.substr(1) : in_record + name, false);
    node.columns.push_back(i);
    // A key may have a dot of its own, as "http.method" has.
    if (!name.starts_with("$.") && sdk::contains(name, ".")) {
      auto& whole = node_at(records_path, true).members[column_key(input, name)];
      if (!whole) whole = std::make_unique<PathNode>(PathNode{.is_in_scope_of_document = false});
      whole->columns.push_back(i);
    }
  }
  everything_.match_all_below()
      .on_value([this](const json::Value& value) { on_value(value); })
      .on_key([this](std::string_view key) { on_key(key); })
      .on_end([this] { on_end(); });
  reader_.allow_non_finite();
}

JsonWalk::PathNode& JsonWalk::node_at(std::string_view path, bool is_of_records) {
  const std::string steps = boost::replace_all_copy(std::string(path), any_element, ".[]");
  PathNode* node = &root_;
  for (const std::string_view step : sdk::split(steps, '.')) {
    if (step.empty()) continue;
    std::unique_ptr<PathNode>& next = node->members[column_key(input_, step)];
    if (!next) {
      next = std::make_unique<PathNode>();
      next->opens_scope = is_of_records && (step == any_member || step == any_element);
      next->is_in_scope_of_document = node->is_in_scope_of_document && !next->opens_scope;
    }
    node = next.get();
  }
  return *node;
}

void JsonWalk::start() {
  open_.clear();
  captures_.clear();
}

// Gives a new value the scope that its columns belong to.
void JsonWalk::enter(Container& value) {
  if (value.node == &root_) {
    value.scope = value.document = documents.emplace_back(std::make_shared<Scope>());
    return;
  }
  const Container& outer = open_.back();
  value.scope = outer.scope;
  value.document = outer.document;
  value.is_nested = outer.is_nested;
  if (!value.node->opens_scope) return;
  value.scope = std::make_shared<Scope>(Scope{outer.scope});
  if (key_column_ && !outer.is_list) value.scope->set(*key_column_, outer.key);
}

// A nested list holds records, and a nested object is a document. Neither sees the outer record.
void JsonWalk::descend(Container& nested) const {
  nested.is_captured = false;
  nested.is_nested = true;
  nested.node = nested.is_list ? nullptr : &root_;
  nested.next = nested.is_list ? record_node_ : nullptr;
  nested.scope = nested.is_list ? nested.scope->outer : nested.document;
}

void JsonWalk::store(const Container& value, std::string_view text) {
  // A path from "$" means the outermost document, also for the records of a nested one.
  if (value.is_nested && value.node->is_in_scope_of_document) return;
  for (const std::size_t column : value.node->columns) value.scope->set(column, text);
}

void JsonWalk::append_to_captures(std::string_view text) {
  for (std::string& capture : captures_) capture += text;
}

void JsonWalk::on_value(const json::Value& value) {
  if (!captures_.empty()) {
    if (open_.back().is_list && std::exchange(open_.back().has_items, true))
      append_to_captures(",");
    append_to_captures(as_json(value));
  }
  Container entered{.node = open_.empty() ? &root_ : open_.back().next,
                    .is_list = value.kind == json::Kind::array};
  // A list at the top holds documents, unless the path of the records begins with a list.
  if (open_.empty() && entered.is_list && !root_.find(any_element)) {
    open_.push_back({.next = &root_, .is_list = true});
    return;
  }
  if (entered.node) {
    enter(entered);
    for (const std::size_t column : entered.node->columns) {
      const bool is_new = !has_seen[column];
      has_seen[column] = true;
      if (is_new && on_new_column) on_new_column();
    }
    if (value.is_scalar()) return store(entered, as_cell(value));
    entered.is_captured = !entered.node->columns.empty();
    if (entered.is_list) entered.next = entered.node->find(any_element);
    if (entered.node->is_wrapper) {
      entered.node = &root_;
    } else if (entered.node->is_nested_document) {
      // The nested part is no cell of its record, which would copy it at every level.
      store(entered, entered.is_list ? "[]" : "{}");
      descend(entered);
    }
    if (entered.is_captured) captures_.emplace_back(value.text);
  }
  if (!value.is_scalar()) open_.push_back(std::move(entered));
}

void JsonWalk::on_key(std::string_view key) {
  Container& object = open_.back();
  if (!captures_.empty()) {
    if (std::exchange(object.has_items, true)) append_to_captures(",");
    append_to_captures(boost::json::serialize(key) + ":");
  }
  if (!object.node) return;
  if (object.node->is_record && keys_seen.size() < most_keys_seen) keys_seen.emplace(key);
  object.next = object.node->find(column_key(input_, key));
  if (!object.next) object.next = object.node->find(any_member);
  if (object.next && object.next->opens_scope) object.key = key;
}

void JsonWalk::on_end() {
  const Container& closed = open_.back();
  append_to_captures(closed.is_list ? "]" : "}");
  if (closed.is_captured) {
    store(closed, captures_.back());
    captures_.pop_back();
  }
  if (closed.node && closed.node->is_record && !closed.is_list) records.push_back(closed.scope);
  open_.pop_back();
}

}  // namespace mapping
