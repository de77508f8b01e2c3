#include <algorithm>
#include <cstring>
#include <limits>

#include <analyzer/json.hpp>
#include <boost/json/basic_parser_impl.hpp>

#include "handler.hpp"
#include "python_text.hpp"

namespace analyzer::json {
namespace {

constexpr std::size_t buffer_bytes = 64 << 10;
// A query plan nests two levels for each of its nodes.
constexpr std::size_t deepest_nesting = 4096;
constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t npos = std::string_view::npos;

boost::json::parse_options options(bool trailing_commas) {
  boost::json::parse_options chosen;
  chosen.max_depth = deepest_nesting;
  chosen.allow_invalid_utf8 = true;  // the host repairs it
  chosen.allow_trailing_commas = trailing_commas;
  return chosen;
}

}  // namespace

class Reader::State {
 public:
  explicit State(const Node& root) : root_(root) {}

  // Always there. Its options are fixed, so a change of them makes a new one.
  std::optional<boost::json::basic_parser<Handler>> parser{std::in_place, options(false)};
  bool skips_log_lines = false;
  bool allows_non_finite = false;
  std::function<void(const Ending&)> on_damage;
  std::uint64_t most_bytes = std::numeric_limits<std::int64_t>::max();

  Ending read(const Source& source) {
    start();
    std::size_t held = 0;
    for (bool last = false; !last && !ending_;) {
      if (static_cast<std::uint64_t>(offset_) >= most_bytes) return {Ending::stopped};
      const std::size_t count = source({buffer_.get() + held, buffer_bytes - held});
      last = count == 0;
      std::size_t settled = repair_surrogates({buffer_.get(), held + count}, last);
      // At the end of a document that is cut off, the start of a word stays unread.
      if (allows_non_finite && (!last || phase_ == Phase::parsing)) {
        settled -= unfinished_non_finite({buffer_.get(), settled});
      }
      for (text_ = {buffer_.get(), settled}; !text_.empty() && !ending_;) step();
      held = held + count - settled;
      std::memmove(buffer_.get(), buffer_.get() + settled, held);
    }
    return ending_ ? *ending_ : at_end();
  }

 private:
  enum class Phase { before, parsing, after, seeking };

  void start() {
    parser->reset();
    parser->handler().restart(root_);
    parser->handler().stopped = parser->handler().entered_watched = false;
    phase_ = Phase::before;
    ending_.reset();
    line_ = 1;
    offset_ = 0;
    previous_ = last_passed_ = '\n';
    skipped_text_ = recovered_ = false;
  }

  void step() {
    switch (phase_) {
      case Phase::before:
        return find_document();
      case Phase::parsing:
        return parse();
      case Phase::after:
        return check_rest();
      case Phase::seeking:
        return find_next_object();
    }
  }

  void advance(std::size_t count) {
    const std::string_view passed = text_.substr(0, count);
    for (auto at = passed.find('\n'); at != npos; at = passed.find('\n', at + 1)) ++line_;
    offset_ += static_cast<std::int64_t>(passed.size());
    if (!passed.empty()) last_passed_ = passed.back();
    text_.remove_prefix(passed.size());
  }

  Ending here(Ending::State state, std::string cause) const {
    return {state, {line_, offset_}, std::move(cause)};
  }

  void find_document() {
    const char next = text_.front();
    const bool blank = white_space.find(next) != npos;
    if (!blank && (!skips_log_lines || (next == '{' && previous_ == '\n'))) {
      phase_ = Phase::parsing;
      return;
    }
    // Blanks may stand before the document, but in a log they indent a line that is no document.
    skipped_text_ = skipped_text_ || !blank;
    if (skipped_text_ || next == '\n') previous_ = next;
    advance(blank ? 1 : text_.find('\n'));
  }

  std::string_view non_finite_here() {
    constexpr std::string_view before_value = ":,[ \t\r\n";
    const bool value_may_start = allows_non_finite && !parser->handler().within_string &&
                                 before_value.find(last_passed_) != npos;
    return value_may_start ? non_finite_at(text_) : "";
  }

  void parse() {
    boost::json::error_code error;
    if (const std::string_view word = non_finite_here(); !word.empty()) {
      parser->handler().non_finite = word;
      parser->write_some(true, "null", 4, error);
      parser->handler().non_finite = {};
      if (!error) advance(word.size());
    } else {
      // The parser pauses before each such word, to tell whether that is in a string.
      const std::size_t count = allows_non_finite ? next_non_finite(text_) : text_.size();
      advance(parser->write_some(true, text_.data(), count, error));
    }
    if (parser->handler().stopped) {
      ending_ = {Ending::stopped};
    } else if (error) {
      fail(here(Ending::invalid, "invalid JSON (" + error.message() + ")"));
    } else if (parser->done()) {
      phase_ = Phase::after;
    }
  }

  void check_rest() {
    advance(text_.find_first_not_of(white_space));
    if (!text_.empty()) fail(here(Ending::trailing_text, "more text follows the JSON"));
  }

  void fail(const Ending& damage) {
    if (!parser->handler().entered_watched) {
      ending_ = damage;
      return;
    }
    damage_ = damage;
    phase_ = Phase::seeking;
    previous_ = ' ';
  }

  // An object after ',' or '[' is an array's element; one after ':' is an object's member.
  void find_next_object() {
    const char next = text_.front();
    const bool in_array = parser->handler().watched_is_array;
    const bool may_start = in_array ? previous_ == ',' || previous_ == '[' : previous_ == ':';
    if (next != '{' || !may_start) {
      if (white_space.find(next) == npos) previous_ = next;
      return advance(1);
    }
    on_damage(damage_);
    boost::json::error_code ignored;
    parser->reset();
    parser->handler().restart(*parser->handler().watched);
    const std::string_view opening = in_array ? "[" : R"({"":)";
    parser->write_some(true, opening.data(), opening.size(), ignored);
    phase_ = Phase::parsing;
    recovered_ = true;
  }

  Ending at_end() {
    if (phase_ == Phase::before) {
      if (skipped_text_) return {Ending::invalid, {}, "no line starts with '{'"};
      return {Ending::empty, {}, "the file is empty"};
    }
    if (phase_ == Phase::seeking) {
      if (damage_.state == Ending::invalid) damage_.cause += ", or truncated";
      // After a recovery the parser knows only of the list, not of the object around it.
      return recovered_ && damage_.state == Ending::trailing_text ? Ending{} : damage_;
    }
    boost::json::error_code error;
    if (phase_ == Phase::parsing) parser->write_some(false, "", 0, error);
    return error ? here(Ending::truncated, "the JSON is truncated") : Ending{};
  }

  const Node& root_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(buffer_bytes);
  std::string_view text_;  // what is left of the buffer
  Phase phase_ = Phase::before;
  std::optional<Ending> ending_;
  Ending damage_;  // that began the seeking
  std::int64_t line_ = 1;
  std::int64_t offset_ = 0;
  char previous_ = '\n';  // before or between documents: the last character that counts
  char last_passed_ = '\n';
  bool skipped_text_ = false;
  bool recovered_ = false;
};

Reader::Reader(const Node& root) : state_(std::make_unique<State>(root)) {}

Reader::~Reader() = default;

Reader& Reader::skip_log_lines() {
  state_->skips_log_lines = true;
  return *this;
}

Reader& Reader::recover_in(const Node& list, std::function<void(const Ending&)> on_damage) {
  state_->parser->handler().watched = &list;
  state_->on_damage = std::move(on_damage);
  return *this;
}

Reader& Reader::allow_non_finite() {
  state_->allows_non_finite = true;
  return *this;
}

Reader& Reader::allow_trailing_commas() {
  const Node* watched = state_->parser->handler().watched;
  state_->parser.emplace(options(true)).handler().watched = watched;
  return *this;
}

Reader& Reader::limit(std::uint64_t bytes) {
  state_->most_bytes = bytes;
  return *this;
}

Ending Reader::read(const Source& source) { return state_->read(source); }

void Reader::stop() { state_->parser->handler().stopped = true; }

}  // namespace analyzer::json
