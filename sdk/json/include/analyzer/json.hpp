// A streaming JSON reader for plugins, built on Boost.JSON, that runs in constant memory. The
// plugin describes the paths that it wants as a tree of nodes, and everything else is skipped:
//
//   json::Node root;
//   json::Node& job = root["jobs"].elements();
//   job["time"].on_value([&](const json::Value& value) { seconds = value.real(); });
//   job.on_end([&] { ... });
//   const json::Ending ending = json::Reader(root).read(stream);
//
// A large input is parsed on all the threads that the user allows. The handlers still run one at a
// time, in input order, on the thread that called read(), unless the reader has an Assistant. The
// nodes must not change during reading.
//
// An object or array that no node wants is skipped by matching only its quotes and brackets, so
// other syntax errors inside it may go unnoticed.
#pragma once

#include <array>
#include <cmath>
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

enum class Kind : std::uint8_t { null, boolean, number, string, object, array };

// How Value::scaled() rounds a number that lies exactly between two integers.
enum class Halves { away_from_zero, up };

// A JSON value. Its text is valid only during the handler that receives it.
struct Value {
  Kind kind = Kind::null;
  std::string_view text;  // an unescaped string, another scalar as written, or "{" or "["
  // Set if the parser has already converted the number: 12.5 has 1 decimal and the digits 125.
  static constexpr int unread = -1;
  int known_decimals = unread;
  std::int64_t known_digits = 0;

  bool is_scalar() const { return kind != Kind::object && kind != Kind::array; }

  // These convert a number, or a string that contains one. They work from the digits, because
  // Boost.JSON's own doubles can be wrong in the last place. They return nullopt if the value is
  // not a finite number, or does not fit.
  std::optional<double> real() const {
    double number = 0;
    return read_real(number) && std::isfinite(number) ? std::optional(number) : std::nullopt;
  }
  // Like real(), but accepts NaN and the infinities. See Reader::allow_non_finite().
  std::optional<double> any_real() const {
    double number = 0;
    return read_real(number) ? std::optional(number) : std::nullopt;
  }
  // Returns the number times 10^decimals, rounded to the nearest integer.
  std::optional<std::int64_t> scaled(int decimals, Halves halves = Halves::away_from_zero) const {
    std::int64_t number = known_digits;
    bool fits = known_decimals != unread && decimals >= known_decimals;
    for (int i = known_decimals; i < decimals && fits; ++i) {
      fits = !__builtin_mul_overflow(number, 10, &number);
    }
    return fits || read_scaled(decimals, halves, number) ? std::optional(number) : std::nullopt;
  }
  std::optional<std::int64_t> integer() const { return scaled(0); }

 private:
  // These use an out parameter for speed: GCC returns an optional through memory, which stalls.
  bool read_real(double& number) const;
  bool read_scaled(int decimals, Halves halves, std::int64_t& number) const;
};

// One path in a document, with the handlers to call for the values at that path.
class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;

  // These return the child node, which they create on first use, for one member of an object, for
  // all members that have no node of their own, and for the elements of an array.
  Node& operator[](std::string_view key);
  Node& other_members();
  Node& elements();
  // Reads the member `key` with an existing node. Use it for a recursive format.
  void alias(std::string_view key, Node& node);

  // Called for a scalar, and at the start of an object or array.
  Node& on_value(std::function<void(const Value&)> handler);
  // Called for each key of an object, before its value.
  Node& on_key(std::function<void(std::string_view)> handler);
  // Called when an object or array closes. It is not called for a truncated object or array.
  Node& on_end(std::function<void()> handler);

 private:
  friend class Reader;
  friend class Recorder;
  friend class Tape;

  struct Member {
    std::string key;
    Node* node;
    std::uint32_t next;  // the next member in the same bucket, counted from 1; 0 ends the chain
  };
  static constexpr std::size_t bucket_count = 64;

  static std::size_t bucket_of(std::string_view key) {
    if (key.empty()) return 0;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(key[at]); };
    return (key.size() * 5 + byte(0) + std::size_t{3} * byte(key.size() / 2)) % bucket_count;
  }

  // Returns the child that was registered for exactly this key, or null.
  Node* member(std::string_view key) const {
    for (std::uint32_t at = buckets_[bucket_of(key)]; at != 0; at = members_[at - 1].next) {
      if (members_[at - 1].key == key) return members_[at - 1].node;
    }
    return nullptr;
  }
  Node& add_child();

  std::size_t depth_ = 0;  // how many containers enclose this node's values
  std::vector<Member> members_;
  std::array<std::uint32_t, bucket_count> buckets_{};
  Node* other_members_ = nullptr;
  Node* elements_ = nullptr;
  std::vector<std::unique_ptr<Node>> children_;
  std::function<void(const Value&)> on_value_;
  std::function<void(std::string_view)> on_key_;
  std::function<void()> on_end_;
};

// How reading ended. The handlers have seen everything before that point. Nesting that is deeper
// than sdk::limits() allows, or a wanted value that is longer, makes the input `invalid`.
struct Ending {
  enum State { complete, stopped, empty, truncated, invalid, trailing_text };

  State state = complete;
  sdk::Place place{};
  std::string cause{};  // text for a message; empty if the state is complete or stopped
};

class Reader;

// Reads some of a document's records on another thread; see Reader::get_help_from(). It has its own
// nodes and reader, set up like the main ones, but its handlers only collect data.
class Assistant {
 public:
  virtual ~Assistant() = default;
  virtual const Reader& reader() const = 0;
  // Passes on the data collected since the last call. It is called in input order, on the thread
  // that called read(), and never while this assistant's handlers are running.
  virtual void hand_over() = 0;
};

// Reads whole JSON documents. One thread may reuse a reader for any number of documents. A lone
// surrogate, which Python writes for a byte that is not UTF-8, is read as U+FFFD.
class Reader {
 public:
  // Reads into the buffer and returns the count: any number from 1 up, or 0 at the end.
  using Source = std::function<std::size_t(std::span<char>)>;

  // The nodes must outlive the reader.
  explicit Reader(const Node& root);
  ~Reader();

  // Skips the lines before the first line that starts with '{'.
  Reader& skip_log_lines();
  // Recovers from invalid JSON in or after `list`, which is an array of objects or a map of flat
  // objects. The reader calls `on_damage` and continues with the next object, whose key is lost. If
  // no object follows, read() returns the damage as its Ending.
  Reader& recover_in(const Node& list, std::function<void(const Ending&)> on_damage);
  // A hint for speed: `list` is the array or map that makes up most of the document, and contains
  // many objects with the same keys.
  Reader& expect_records_in(const Node& list);
  // Runs the handlers of those records on several threads. Use it if they are slow and need nothing
  // from outside their record. Everything inside one record, and its on_end, goes to the same
  // assistant or to this reader's own nodes. The record's on_value and key may go to another.
  Reader& get_help_from(std::function<std::unique_ptr<Assistant>()> new_assistant);
  // Accepts NaN, Infinity and -Infinity, which Python writes, as numbers.
  Reader& allow_non_finite();
  // Accepts a comma before ']' or '}'.
  Reader& allow_trailing_commas();
  // Stops after about this many bytes, as a probe should.
  Reader& limit(std::uint64_t bytes);

  // Exceptions from the source or a handler propagate to the caller. With several threads, any of
  // them may call the source, but never two at once.
  Ending read(const Source& source, unsigned threads = 1);
  Ending read(sdk::Stream stream);

  // Reads a document that is in memory.
  Ending read_text(std::string_view text) {
    return read([&](std::span<char> buffer) {
      const std::size_t count = text.copy(buffer.data(), buffer.size());
      text.remove_prefix(count);
      return count;
    });
  }

  // A handler calls this to end reading early.
  void stop();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Reads JSON Lines. Each line is parsed separately, so a damaged line does not affect the others:
//
//   json::Lines lines(stream, root);
//   while (lines.next()) {
//     if (lines.ending().state == json::Ending::complete) lines.handle();
//   }
class Lines {
 public:
  // Chooses the root node for a line, if there are several kinds. Threads call it concurrently.
  using RootOf = std::function<const Node&(std::string_view line)>;

  // The nodes must outlive this object.
  Lines(sdk::Stream stream, const Node& root);
  Lines(sdk::Stream stream, RootOf root_of);
  Lines(Reader::Source source, RootOf root_of, unsigned threads);
  ~Lines();

  // Returns the next line without its LF or CRLF, or nullopt at the end. The last line needs no
  // line end. The text is valid until the next call. A line beyond sdk::limits() throws sdk::Error.
  std::optional<std::string_view> next();

  // The rest is about the current line. These return where it starts and if it had a line end.
  sdk::Place place() const;
  bool was_whole() const;
  const Node& root() const;
  // The ending's place is relative to the line. A blank line has the state Ending::empty.
  const Ending& ending() const;
  // Calls the handlers for the line, up to any error in it. Their exceptions propagate.
  void handle();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace analyzer::json
