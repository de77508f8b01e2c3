// Streams a JSON document through Boost.JSON, in constant memory. A plugin says what it wants as a
// tree of nodes, and all else is passed over:
//
//   json::Node root;
//   json::Node& job = root["jobs"].elements();
//   job["time"].on_value([&](const json::Value& value) { seconds = value.real(); });
//   job.on_end([&] { ... });
//   const json::Ending ending = json::Reader(root).read(stream);
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <analyzer/sdk/input.hpp>

namespace analyzer::json {

enum class Kind { null, boolean, number, string, object, array };

enum class Halves { away_from_zero, up };

// Valid during the handler that gets it.
struct Value {
  Kind kind = Kind::null;
  std::string_view text;  // a string unescaped, another scalar as written, or "{" or "["

  bool is_scalar() const { return kind != Kind::object && kind != Kind::array; }

  // These read a number, or a string that holds one, from its digits: Boost.JSON's own doubles can
  // be wrong in the last place. None if it is no finite number, or does not fit.
  std::optional<double> real() const;
  // The same, but also NaN and the infinities. See Reader::allow_non_finite().
  std::optional<double> any_real() const;
  // The number times 10^decimals, to the nearest integer.
  std::optional<std::int64_t> scaled(int decimals, Halves halves = Halves::away_from_zero) const;
  std::optional<std::int64_t> integer() const { return scaled(0); }
};

// The values at one path of a document, and what to do with them.
class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;

  // These three make the node below on first use.
  Node& operator[](std::string_view key);
  Node& other_members();
  Node& elements();
  // For a format that nests: this member is read like `node`.
  void alias(std::string_view key, Node& node);

  // Called for a scalar, and at the start of an object or array.
  Node& on_value(std::function<void(const Value&)> handler);
  // Called for each key of an object, before its value.
  Node& on_key(std::function<void(std::string_view)> handler);
  // Called when an object or array has closed, so never for one that is cut off.
  Node& on_end(std::function<void()> handler);

 private:
  friend class Handler;
  Node& add_child();

  std::vector<std::pair<std::string, Node*>> members_;
  Node* other_members_ = nullptr;
  Node* elements_ = nullptr;
  std::vector<std::unique_ptr<Node>> children_;
  std::function<void(const Value&)> on_value_;
  std::function<void(std::string_view)> on_key_;
  std::function<void()> on_end_;
};

// How reading ended. The handlers have seen all that came before.
struct Ending {
  enum State { complete, stopped, empty, truncated, invalid, trailing_text };

  State state = complete;
  sdk::Place place{};
  std::string cause{};  // for a message, unless it is complete or stopped
};

// One thread may read any number of documents with it, one after another. A lone surrogate, which
// Python writes for a byte that is no UTF-8, is read as U+FFFD.
class Reader {
 public:
  // Gives at least one byte, or 0 at the end. Where it splits the text makes no difference.
  using Source = std::function<std::size_t(std::span<char>)>;

  // The nodes must outlive the reader.
  explicit Reader(const Node& root);
  ~Reader();

  // Passes over the lines before the first that starts with '{'.
  Reader& skip_log_lines();
  // For an array of objects, or a map of flat ones: after invalid JSON in or behind it, go on with
  // the next object and tell `on_damage`. That object's key is lost. Where no object follows, the
  // damage is the ending.
  Reader& recover_in(const Node& list, std::function<void(const Ending&)> on_damage);
  // Takes NaN, Infinity and -Infinity, which Python writes, for numbers.
  Reader& allow_non_finite();
  // Takes a comma before ']' or '}'.
  Reader& allow_trailing_commas();
  // Stops after about this many bytes, as a probe should.
  Reader& limit(std::uint64_t bytes);

  // It throws what the source or a handler throws.
  Ending read(const Source& source);
  Ending read(sdk::Stream stream) {
    return read([&](std::span<char> buffer) { return stream.read(buffer); });
  }

  // A document in memory, such as one line of JSON Lines.
  Ending read_text(std::string_view text) {
    return read([&](std::span<char> buffer) {
      const std::size_t count = text.copy(buffer.data(), buffer.size());
      text.remove_prefix(count);
      return count;
    });
  }

  // For a handler: read no further.
  void stop();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace analyzer::json
