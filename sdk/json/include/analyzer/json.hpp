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

// The type of a JSON value.
enum class Kind : std::uint8_t {
  // The value is `null`.
  null,
  // The value is `true` or `false`. `Value::text` says which.
  boolean,
  // The value is a number.
  number,
  // The value is a string.
  string,
  // The start of an object. Its members are then passed to the nodes for their keys.
  object,
  // The start of an array. Its elements are then passed to the node that `elements()` returns.
  array,
};

// How Value::scaled() rounds a number that lies exactly between two integers.
enum class Halves {
  // 2.5 becomes 3, and -2.5 becomes -3.
  away_from_zero,
  // 2.5 becomes 3, and -2.5 becomes -2.
  up,
};

// A JSON value, as a handler receives it. Its text is valid only during that handler.
//
// The conversions accept a number, or a string that contains one. They work from the digits,
// because Boost.JSON's own doubles can be wrong in the last place.
struct Value {
  // The type of the value.
  Kind kind = Kind::null;
  // A string with its escapes decoded, or any other scalar as it was written. For an object it is
  // "{", and for an array "[".
  std::string_view text;
  // The value of `known_decimals` if the parser has not converted the number.
  static constexpr int unread = -1;
  // How many decimals the number has, if the parser has converted it: 12.5 has 1. The conversions
  // use this as a short cut, and a plugin does not need it.
  int known_decimals = unread;
  // The digits of such a number without its point: 12.5 has 125.
  std::int64_t known_digits = 0;

  // Returns whether the value is neither an object nor an array.
  bool is_scalar() const { return kind != Kind::object && kind != Kind::array; }

  // Returns the number as a double, or nullopt if the value is not a finite number.
  std::optional<double> real() const {
    double number = 0;
    return read_real(number) && std::isfinite(number) ? std::optional(number) : std::nullopt;
  }
  // Like real(), but accepts NaN and the infinities. See Reader::allow_non_finite().
  std::optional<double> any_real() const {
    double number = 0;
    return read_real(number) ? std::optional(number) : std::nullopt;
  }
  // Returns the number times 10^decimals, rounded to the nearest integer. For example, `scaled(6)`
  // turns milliseconds into nanoseconds. Returns nullopt if the value is not a finite number, or if
  // the result does not fit in 64 bits.
  std::optional<std::int64_t> scaled(int decimals, Halves halves = Halves::away_from_zero) const {
    std::int64_t number = known_digits;
    bool fits = known_decimals != unread && decimals >= known_decimals;
    for (int i = known_decimals; i < decimals && fits; ++i) {
      fits = !__builtin_mul_overflow(number, 10, &number);
    }
    return fits || read_scaled(decimals, halves, number) ? std::optional(number) : std::nullopt;
  }
  // Returns the number rounded to the nearest integer, as `scaled(0)` does.
  std::optional<std::int64_t> integer() const { return scaled(0); }

 private:
  // These use an out parameter for speed: GCC returns an optional through memory, which stalls.
  bool read_real(double& number) const;
  bool read_scaled(int decimals, Halves halves, std::int64_t& number) const;
};

// One path in a document, with the handlers to call for the values at that path. A node owns its
// children. It has at most one handler of each sort, and setting a handler returns the node itself.
class Node {
 public:
  // Makes a root node, which stands for the whole document.
  Node() = default;
  // A node cannot be copied. Keep a reference to it instead.
  Node(const Node&) = delete;

  // Returns the node for the member `key` of an object. It creates the node on first use.
  Node& operator[](std::string_view key);
  // Returns the node for all the members of an object that have no node of their own. Use it with
  // this node's `on_key()` to read a map.
  Node& other_members();
  // Returns the node for every element of an array.
  Node& elements();
  // Reads the member `key` with an existing node. Use it for a recursive format.
  void alias(std::string_view key, Node& node);
  // Makes this node stand for its own members and elements too, so that it sees every value.
  Node& match_all_below();

  // Sets the handler that is called for a scalar, and at the start of an object or array.
  Node& on_value(std::function<void(const Value&)> handler);
  // Sets the handler that is called for each key of an object, before its value. The key is valid
  // only during the call.
  Node& on_key(std::function<void(std::string_view)> handler);
  // Sets the handler that is called when an object or array closes. It is not called for one that
  // is cut off.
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

// How reading ended. The handlers have seen everything before that point. Bad JSON does not throw,
// so a plugin must look at the ending, and then warn or fail.
struct Ending {
  // The ways in which reading can end:
  //
  // - `complete`: the whole document was read.
  // - `stopped`: a handler called `Reader::stop()`, or the reader reached its `Reader::limit()`.
  // - `empty`: the input holds no JSON value.
  // - `truncated`: the input ends in the middle of the document.
  // - `invalid`: the input is not valid JSON, or it exceeds `sdk::limits()` by its nesting or by
  //   the length of a wanted value.
  // - `trailing_text`: the document is complete, but more text follows it.
  enum State { complete, stopped, empty, truncated, invalid, trailing_text };

  // Which way reading ended.
  State state = complete;
  // Where the problem was found, for an error or a warning.
  sdk::Place place{};
  // What went wrong, for a warning or an error. It is empty if the state is `complete` or
  // `stopped`.
  std::string cause{};
};

class Reader;

// Reads some of a document's records on another thread; see Reader::get_help_from(). It has its own
// nodes and reader, set up like the main ones, but its handlers only collect data.
class Assistant {
 public:
  // The main reader owns its assistants, and destroys them before `read()` returns.
  virtual ~Assistant() = default;
  // Returns the assistant's own reader.
  virtual const Reader& reader() const = 0;
  // Passes on the data collected since the last call. It is called in input order, on the thread
  // that called read(), and never while this assistant's handlers are running.
  virtual void hand_over() = 0;
};

// Reads whole JSON documents. One thread may reuse a reader for any number of documents. A lone
// surrogate, which Python writes for a byte that is not UTF-8, is read as U+FFFD.
class Reader {
 public:
  // A function that supplies the input. It reads into the buffer and returns the number of bytes,
  // which is at least 1, or 0 at the end.
  using Source = std::function<std::size_t(std::span<char>)>;

  // Makes a reader that calls the handlers of `root` and of the nodes below it. The nodes must
  // outlive the reader. The functions that configure a reader return it, so calls can be chained.
  explicit Reader(const Node& root);
  // Frees the reader's buffers. The nodes are not affected.
  ~Reader();

  // Skips the lines before the first line that starts with '{'.
  Reader& skip_log_lines();
  // Recovers from invalid JSON in or after `list`, which is an array of objects or a map of flat
  // objects. The reader calls `on_damage` and continues with the next object, whose key is lost. If
  // no object follows, read() returns the damage as its Ending. `list` must not contain itself.
  Reader& recover_in(const Node& list, std::function<void(const Ending&)> on_damage);
  // Says that `list` is the array or map that makes up most of the document, and that it holds many
  // objects with the same keys. The reader then matches each of these records against one that it
  // has parsed, which is faster.
  Reader& expect_records_in(const Node& list);
  // Runs the handlers of the records that `expect_records_in()` names on several threads. Use it if
  // the handlers are slow and need nothing from outside their record. Several threads may call
  // `new_assistant` at once. Everything inside one record, and its `on_end`, goes to the same
  // assistant or to this reader's own nodes. The record's `on_value` and key may go to another.
  Reader& get_help_from(std::function<std::unique_ptr<Assistant>()> new_assistant);
  // Accepts NaN, Infinity and -Infinity, which Python writes, as numbers.
  Reader& allow_non_finite();
  // Accepts a comma before ']' or '}'.
  Reader& allow_trailing_commas();
  // Stops after about this many bytes, as a probe should.
  Reader& limit(std::uint64_t bytes);

  // Reads a document from a source. Exceptions from the source or a handler propagate to the
  // caller. With several threads, any of them may call the source, but never two at once.
  Ending read(const Source& source, unsigned threads = 1);
  // Reads a document from a file, on as many threads as the user allows. Exceptions from the stream
  // or a handler propagate to the caller.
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
  // A function that chooses the root node for a line, if there are several kinds of line. Several
  // threads may call it at once.
  using RootOf = std::function<const Node&(std::string_view line)>;

  // Reads every line of the stream with the same nodes, which must outlive this object.
  Lines(sdk::Stream stream, const Node& root);
  // Reads each line of the stream with the root node that `root_of` chooses for it.
  Lines(sdk::Stream stream, RootOf root_of);
  // Reads the lines from a source instead of a stream, on up to `threads` threads.
  Lines(Reader::Source source, RootOf root_of, unsigned threads);
  // Stops the threads that parse ahead.
  ~Lines();

  // Returns the next line without its LF or CRLF, or nullopt at the end. The last line needs no
  // line end. The text is valid until the next call. A line beyond sdk::limits() throws sdk::Error.
  std::optional<std::string_view> next();

  // Returns the number of the current line and the offset at which it starts.
  sdk::Place place() const;
  // Returns whether the current line had a line end. A last line without one may have been cut off.
  bool was_whole() const;
  // Returns the root node that was chosen for the current line.
  const Node& root() const;
  // Returns how parsing the current line ended. The ending's place is relative to the line. A blank
  // line has the state `Ending::empty`.
  const Ending& ending() const;
  // Calls the handlers for the current line, up to any error in it. Their exceptions propagate.
  void handle();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace analyzer::json
