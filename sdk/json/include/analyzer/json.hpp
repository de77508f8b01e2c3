// Streams JSON through Boost.JSON, in constant memory. A plugin says what it wants as a tree of
// nodes, and all else is passed over:
//
//   json::Node root;
//   json::Node& job = root["jobs"].elements();
//   job["time"].on_value([&](const json::Value& value) { seconds = value.real(); });
//   job.on_end([&] { ... });
//   const json::Ending ending = json::Reader(root).read(stream);
//
// A large input is parsed on all the threads that the user allows. The handlers still run one after
// another, in the input's order, on the thread that reads, unless there are assistants. No node may
// change meanwhile.
//
// An object or array that no node wants is stepped over by its quotes and brackets, so an error
// within it that leaves those in order may go unseen.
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

enum class Halves { away_from_zero, up };

// Valid during the handler that gets it.
struct Value {
  Kind kind = Kind::null;
  std::string_view text;  // a string unescaped, another scalar as written, or "{" or "["
  // Where the parser has read a number itself, 12.5 has 1 decimal and the digits 125.
  static constexpr int unread = -1;
  int known_decimals = unread;
  std::int64_t known_digits = 0;

  bool is_scalar() const { return kind != Kind::object && kind != Kind::array; }

  // These read a number, or a string that holds one, from its digits: Boost.JSON's own doubles can
  // be wrong in the last place. None if it is no finite number, or does not fit.
  std::optional<double> real() const {
    double number = 0;
    return read_real(number) && std::isfinite(number) ? std::optional(number) : std::nullopt;
  }
  // The same, but also NaN and the infinities. See Reader::allow_non_finite().
  std::optional<double> any_real() const {
    double number = 0;
    return read_real(number) ? std::optional(number) : std::nullopt;
  }
  // The number times 10^decimals, to the nearest integer.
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
  // GCC returns an optional through memory, which stalls the processor for longer than these take.
  bool read_real(double& number) const;
  bool read_scaled(int decimals, Halves halves, std::int64_t& number) const;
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
  friend class Reader;
  friend class Recorder;
  friend class Tape;

  struct Member {
    std::string key;
    Node* node;
    std::uint32_t next;  // in its bucket, from 1
  };
  static constexpr std::size_t bucket_count = 64;

  static std::size_t bucket_of(std::string_view key) {
    if (key.empty()) return 0;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(key[at]); };
    return (key.size() * 5 + byte(0) + std::size_t{3} * byte(key.size() / 2)) % bucket_count;
  }

  // Null unless it was named.
  Node* member(std::string_view key) const {
    for (std::uint32_t at = buckets_[bucket_of(key)]; at != 0; at = members_[at - 1].next) {
      if (members_[at - 1].key == key) return members_[at - 1].node;
    }
    return nullptr;
  }
  Node& add_child();

  std::size_t depth_ = 0;  // how many containers lie around its values
  std::vector<Member> members_;
  std::array<std::uint32_t, bucket_count> buckets_{};
  Node* other_members_ = nullptr;
  Node* elements_ = nullptr;
  std::vector<std::unique_ptr<Node>> children_;
  std::function<void(const Value&)> on_value_;
  std::function<void(std::string_view)> on_key_;
  std::function<void()> on_end_;
};

// How reading ended. The handlers have seen all that came before. What nests deeper than
// sdk::limits() allow, and a wanted value that is longer, count as invalid.
struct Ending {
  enum State { complete, stopped, empty, truncated, invalid, trailing_text };

  State state = complete;
  sdk::Place place{};
  std::string cause{};  // for a message, unless it is complete or stopped
};

class Reader;

// Reads some of a document's records on another thread; see Reader::get_help_from(). It has nodes
// and a reader of its own, set up like the main ones, but its handlers only gather.
class Assistant {
 public:
  virtual ~Assistant() = default;
  virtual const Reader& reader() const = 0;
  // Passes on what it has gathered since the last call. It runs on the thread that reads, in the
  // input's order, and never beside its own handlers.
  virtual void hand_over() = 0;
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
  // For speed alone: the array or map that holds most of the document, as many objects that look
  // alike.
  Reader& expect_records_in(const Node& list);
  // For speed too, where the handlers of those records take long and need nothing from outside
  // their record. All that lies within one, and its on_end, then goes to the same assistant or to
  // this reader's own nodes. Its on_value and its key may go to another.
  Reader& get_help_from(std::function<std::unique_ptr<Assistant>()> new_assistant);
  // Takes NaN, Infinity and -Infinity, which Python writes, for numbers.
  Reader& allow_non_finite();
  // Takes a comma before ']' or '}'.
  Reader& allow_trailing_commas();
  // Stops after about this many bytes, as a probe should.
  Reader& limit(std::uint64_t bytes);

  // It throws what the source or a handler throws. With more threads than one, any of them may call
  // the source, though never two at once.
  Ending read(const Source& source, unsigned threads = 1);
  Ending read(sdk::Stream stream);

  // A document in memory.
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

// JSON Lines. Each line is parsed by itself, so a damaged one costs no other:
//
//   json::Lines lines(stream, root);
//   while (lines.next()) {
//     if (lines.ending().state == json::Ending::complete) lines.handle();
//   }
class Lines {
 public:
  // For a format whose lines are of several kinds. It is called on several threads at once.
  using RootOf = std::function<const Node&(std::string_view line)>;

  // The nodes must outlive the lines.
  Lines(sdk::Stream stream, const Node& root);
  Lines(sdk::Stream stream, RootOf root_of);
  Lines(Reader::Source source, RootOf root_of, unsigned threads);
  ~Lines();

  // Without its LF or CRLF, and valid until the next call. The last line needs neither. It throws
  // sdk::Error for one beyond sdk::limits().
  std::optional<std::string_view> next();

  // The rest is of the line that next() gave last. Where it starts, and if it had a line end:
  sdk::Place place() const;
  bool was_whole() const;
  const Node& root() const;
  // Its place is within the line. That of a blank line is Ending::empty.
  const Ending& ending() const;
  // Calls the handlers for all that comes before the ending, and throws what they throw.
  void handle();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace analyzer::json
