// Builds the tree of json::Node.
#include <analyzer/json.hpp>

namespace analyzer::json {

Node& Node::add_child() {
  Node& child = *children_.emplace_back(std::make_unique<Node>());
  child.depth_ = depth_ + 1;
  return child;
}

Node& Node::operator[](std::string_view key) {
  if (!member(key)) alias(key, add_child());
  return *member(key);
}

Node& Node::other_members() {
  if (!other_members_) other_members_ = &add_child();
  return *other_members_;
}

Node& Node::elements() {
  if (!elements_) elements_ = &add_child();
  return *elements_;
}

void Node::alias(std::string_view key, Node& node) {
  std::uint32_t& first = buckets_[bucket_of(key)];
  members_.push_back({std::string(key), &node, first});
  first = static_cast<std::uint32_t>(members_.size());
}

Node& Node::match_all_below() {
  other_members_ = elements_ = this;
  return *this;
}

Node& Node::on_value(std::function<void(const Value&)> handler) {
  on_value_ = std::move(handler);
  return *this;
}

Node& Node::on_key(std::function<void(std::string_view)> handler) {
  on_key_ = std::move(handler);
  return *this;
}

Node& Node::on_end(std::function<void()> handler) {
  on_end_ = std::move(handler);
  return *this;
}

}  // namespace analyzer::json
