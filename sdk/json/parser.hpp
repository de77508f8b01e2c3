#pragma once

#include <optional>
#include <span>

#include <analyzer/json.hpp>
#include <boost/json/basic_parser.hpp>

#include "json/recorder.hpp"

namespace analyzer::json {

// What a Reader was told to allow.
struct Dialect {
  bool skips_log_lines = false;
  bool allows_non_finite = false;
  bool allows_trailing_commas = false;
  const Node* list = nullptr;  // to recover in
  const Node* records = nullptr;
};

// Turns the text of a document, block by block, into a tape and an ending.
class Parser {
 public:
  // Without `on_damage` it does not recover.
  explicit Parser(const Dialect& dialect, std::function<void(const Ending&)> on_damage = {});
  ~Parser();

  Tape& tape() { return boost_.handler().tape; }
  // Set once it reads no further.
  const std::optional<Ending>& ending() const { return ending_; }
  bool is_within_document() const { return phase_ == Phase::parsing && !ending_; }

  // This and parse_line() leave the tape as it is.
  void start(const Node& root);
  // Straight after start(): goes to the middle of the document, by a Splitter's opening.
  void open(std::string_view opening);
  // Counts a piece of the document that another parser has read.
  void pass(const Parser& other);
  // The tape will point into the text. No member that begins before `skip_from` is stepped over.
  void feed(std::string_view text, std::size_t skip_from = 0);
  Ending finish();

  // A whole document, in which it may repair escapes. None if it is complete.
  std::optional<Ending> parse_line(const Node& root, std::span<char> line);

 private:
  enum class Phase { before, parsing, after, seeking };

  std::size_t write(bool more, std::string_view text, boost::json::error_code& error);
  void advance(std::size_t count);
  Ending here(Ending::State state, std::string cause) const;
  void find_document();
  std::string_view non_finite_here();
  void parse();
  void check_rest();
  void fail(const Ending& damage);
  void find_next_object();

  const Dialect dialect_;
  const std::function<void(const Ending&)> on_damage_;
  boost::json::basic_parser<Recorder> boost_;
  std::string_view text_;  // what is left of the block
  Phase phase_ = Phase::before;
  std::optional<Ending> ending_;
  Ending damage_;  // that began the seeking
  std::int64_t line_ends_ = 0;
  std::int64_t offset_ = 0;
  char previous_ = '\n';  // before or between documents: the last character that counts
  char last_passed_ = '\n';
  bool skipped_text_ = false;
  bool recovered_ = false;
};

}  // namespace analyzer::json
