// The incremental parser behind json::Reader and json::Lines. It drives Boost.JSON, and adds error
// positions, recovery from damage, and Python's extensions.
#pragma once

#include <map>
#include <optional>
#include <span>

#include <analyzer/json.hpp>
#include <boost/json/basic_parser.hpp>

#include "json/recorder.hpp"

namespace analyzer::json {

// The options that were set on a Reader.
struct Dialect {
  bool skips_log_lines = false;
  bool allows_non_finite = false;
  bool allows_trailing_commas = false;
  const Node* list = nullptr;     // see Reader::recover_in()
  const Node* records = nullptr;  // see Reader::expect_records_in()
};

// Turns the text of a document, block by block, into a tape and an ending.
class Parser {
 public:
  // Without `on_damage`, the parser stops at the first error.
  explicit Parser(const Dialect& dialect, std::function<void(const Ending&)> on_damage = {});
  ~Parser();

  Tape& tape() { return boost_.handler().tape; }
  // Has a value once the parser has stopped at an error.
  const std::optional<Ending>& ending() const { return ending_; }
  bool is_within_document() const { return phase_ == Phase::parsing && !ending_; }
  bool is_within_container() const { return is_within_document() && boost_.handler().depth() > 0; }

  // Begins a document. Neither this function nor parse_line() clears the tape.
  void start(const Node& root);
  // Call right after start() to begin in mid-document. `opening` is from Splitter::opening().
  void open(std::string_view opening);
  // Advances this parser's position past a piece of the document that another parser has read.
  void advance_past(const Parser& other);
  // The tape will point into `text`. Members that begin before `skip_from` are parsed, not skipped.
  void feed(std::string_view text, std::size_t skip_from = 0);
  // Says how the document ended. Call it only once for each, as it gives the stored ending away.
  Ending finish();

  // Parses a line as a document, and may repair its escapes in place. Returns nullopt if valid.
  std::optional<Ending> parse_line(const Node& root, std::span<char> line);

 private:
  enum class Phase { before, parsing, after, seeking };  // seeking: for an object after damage

  std::size_t write(bool more, std::string_view text, boost::system::error_code& error);
  void advance(std::size_t count);
  sdk::Place here() const { return {line_ends_ + 1, offset_}; }
  void find_document();
  std::string_view non_finite_here();
  void parse();
  void check_rest();
  const std::string& remembered_cause(const boost::system::error_code& error);
  void fail(Ending::State state, std::string_view cause);
  void find_next_object();

  const Dialect dialect_;
  const std::function<void(const Ending&)> on_damage_;
  boost::json::basic_parser<Recorder> boost_;
  std::string_view text_;  // what is left of the block
  // The next NaN or Infinity in the block, or its end. Damage would else repeat the search for it.
  const char* next_non_finite_ = nullptr;
  Phase phase_ = Phase::before;
  std::optional<Ending> ending_;
  Ending damage_;                      // the error that started the seeking phase
  std::map<int, std::string> causes_;  // by Boost.JSON's error
  std::int64_t line_ends_ = 0;
  std::int64_t offset_ = 0;
  char previous_ = '\n';  // the last significant character, while looking for a '{'
  char last_passed_ = '\n';
  bool skipped_text_ = false;
  bool recovered_ = false;
};

}  // namespace analyzer::json
