// Reads Java's object serialisation format as data. No class is loaded and nothing is called, and
// the stream's size, depth and memory are bounded.
#pragma once

#include <deque>

#include <analyzer/sdk.hpp>

#include "ducc/java_value.hpp"

namespace ducc::java {

namespace sdk = analyzer::sdk;

constexpr std::string_view stream_magic{"\xac\xed\x00\x05", 4};

// Returns the first object's class without its package, or "" if `head` ends before the name does.
std::string_view root_class(std::string_view head);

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
