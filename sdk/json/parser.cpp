#include "json/parser.hpp"

#include <utility>

#include <boost/json/basic_parser_impl.hpp>

#include "json/python_text.hpp"

namespace analyzer::json {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t npos = std::string_view::npos;

boost::json::parse_options options(const Dialect& dialect) {
  boost::json::parse_options chosen;
  chosen.max_depth = sdk::limits().nesting;
  chosen.allow_invalid_utf8 = true;  // the host replaces invalid bytes
  chosen.allow_trailing_commas = dialect.allows_trailing_commas;
  return chosen;
}

std::string cause_of(const boost::system::error_code& error) {
  if (error == boost::json::error::too_deep) return sdk::limits().too_deep("the JSON");
  if (error == boost::json::error::string_too_large) return sdk::limits().too_long("a JSON value");
  return "invalid JSON (" + error.message() + ")";
}

}  // namespace

Parser::Parser(const Dialect& dialect, std::function<void(const Ending&)> on_damage)
    : dialect_(dialect), on_damage_(std::move(on_damage)), boost_(options(dialect)) {
  boost_.handler().recovery_list = dialect.list;
  boost_.handler().records = dialect.records;
}

Parser::~Parser() = default;

void Parser::start(const Node& root) {
  boost_.reset();
  boost_.handler().restart(root);
  boost_.handler().entered_recovery_list = false;
  phase_ = Phase::before;
  ending_.reset();
  line_ends_ = offset_ = 0;
  previous_ = last_passed_ = '\n';
  skipped_text_ = recovered_ = false;
}

void Parser::open(std::string_view opening) {
  const std::pair place(line_ends_, offset_);
  feed(opening);
  std::tie(line_ends_, offset_) = place;
  tape().clear();
}

void Parser::advance_past(const Parser& other) {
  line_ends_ += other.line_ends_;
  offset_ += other.offset_;
  if (!other.boost_.handler().entered_recovery_list) return;
  boost_.handler().entered_recovery_list = true;
  boost_.handler().recovery_list_is_array = other.boost_.handler().recovery_list_is_array;
}

void Parser::feed(std::string_view text, std::size_t skip_from) {
  boost_.handler().look_at(text, std::min(skip_from, text.size()));
  next_non_finite_ = text.data();
  for (text_ = text; !text_.empty() && !ending_;) {
    switch (phase_) {
      case Phase::before:
        find_document();
        break;
      case Phase::parsing:
        parse();
        break;
      case Phase::after:
        check_rest();
        break;
      case Phase::seeking:
        find_next_object();
        break;
    }
  }
}

Ending Parser::finish() {
  if (ending_) return *std::exchange(ending_, std::nullopt);
  if (phase_ == Phase::before) {
    if (skipped_text_) return {Ending::invalid, {}, "no line starts with '{'"};
    return {Ending::empty, {}, "the file is empty"};
  }
  if (phase_ == Phase::seeking) {
    if (damage_.cause.starts_with("invalid")) damage_.cause += ", or truncated";
    // After a recovery the parser knows only the list, so the rest looks like trailing text.
    return recovered_ && damage_.state == Ending::trailing_text ? Ending{} : damage_;
  }
  boost::system::error_code error;
  if (phase_ == Phase::parsing) write(false, "", error);
  return error ? Ending{Ending::truncated, here(), "the JSON is truncated"} : Ending{};
}

std::optional<Ending> Parser::parse_line(const Node& root, std::span<char> line) {
  const std::string_view text(line.data(), line.size());
  const std::size_t first_step = tape().size();
  Recorder& recorder = boost_.handler();
  recorder.restart(root);
  Shapes& shapes = recorder.shapes_in(root);
  const bool tries_shapes = !text.empty() && shapes.is_worth_trying();
  if (tries_shapes && shapes.match(text, tape()) == text.size()) return std::nullopt;

  tape().resize(first_step);
  start(root);
  recorder.look_at(text, 0);
  if (tries_shapes) recorder.watch_record(text.data());
  boost::system::error_code error;
  const std::size_t parsed = write(false, text, error);
  if (parsed == text.size() && !error) {
    recorder.learn_record(shapes, text.data() + text.size());
    return std::nullopt;
  }
  if (error == boost::json::error::syntax && parsed < text.size() && text.find("\\u") == npos) {
    offset_ = static_cast<std::int64_t>(parsed);
    return Ending{Ending::invalid, here(), remembered_cause(error)};
  }

  // The line may be cut off, go on after its JSON, or have a lone surrogate, which a repair mends.
  tape().resize(first_step);
  repair_surrogates(line, true);
  start(root);
  feed(text);
  Ending ending = finish();
  return ending.state == Ending::complete ? std::nullopt : std::optional(std::move(ending));
}

// Boost.JSON cannot skip text. So the recorder halts it, and it is reset and then brought back to
// the same depth with a made-up prefix.
std::size_t Parser::write(bool more, std::string_view text, boost::system::error_code& error) {
  Recorder& recorder = boost_.handler();
  for (std::size_t done = 0;;) {
    done += boost_.write_some(more, text.data() + done, text.size() - done, error);
    const char* next = std::exchange(recorder.skip_to, nullptr);
    if (Shapes* shapes = std::exchange(recorder.at_record, nullptr)) {
      recorder.learn_record(*shapes, text.data() + done + 1);
      next = recorder.match_records(*shapes, text.data() + done + 1);
      recorder.watch_record(next);
    }
    if (!next) return done;
    done = next - text.data();
    error = {};
    boost_.reset();
    recorder.reopen([&](std::string_view opening) {
      boost_.write_some(true, opening.data(), opening.size(), error);
    });
    if (done >= text.size() && more) return done;
  }
}

void Parser::advance(std::size_t count) {
  const std::string_view passed = text_.substr(0, count);
  for (auto at = passed.find('\n'); at != npos; at = passed.find('\n', at + 1)) ++line_ends_;
  offset_ += static_cast<std::int64_t>(passed.size());
  if (!passed.empty()) last_passed_ = passed.back();
  text_.remove_prefix(passed.size());
}

void Parser::find_document() {
  const char next = text_.front();
  const bool blank = white_space.find(next) != npos;
  if (!blank && (!dialect_.skips_log_lines || (next == '{' && previous_ == '\n'))) {
    phase_ = Phase::parsing;
    return;
  }
  // Blanks may precede the document. But once log lines were seen, an indented '{' is log text.
  skipped_text_ = skipped_text_ || !blank;
  if (skipped_text_ || next == '\n') previous_ = next;
  advance(blank ? 1 : text_.find('\n'));
}

std::string_view Parser::non_finite_here() {
  constexpr std::string_view before_value = ":,[ \t\r\n";
  const bool value_may_start = dialect_.allows_non_finite && !boost_.handler().within_string &&
                               before_value.find(last_passed_) != npos;
  return value_may_start ? non_finite_at(text_) : "";
}

void Parser::parse() {
  boost::system::error_code error;
  if (const std::string_view word = non_finite_here(); !word.empty()) {
    boost_.handler().non_finite = word;
    write(true, "null", error);
    boost_.handler().non_finite = {};
    if (!error) advance(word.size());
  } else {
    // Stop before each NaN or Infinity, to learn whether the word is inside a string.
    if (next_non_finite_ <= text_.data()) {
      next_non_finite_ =
          text_.data() + (dialect_.allows_non_finite ? next_non_finite(text_) : text_.size());
    }
    advance(write(true, {text_.data(), next_non_finite_}, error));
  }
  if (error) {
    fail(Ending::invalid, remembered_cause(error));
  } else if (boost_.done()) {
    phase_ = Phase::after;
  }
}

void Parser::check_rest() {
  advance(text_.find_first_not_of(white_space));
  if (!text_.empty()) fail(Ending::trailing_text, "more text follows the JSON");
}

// Caches the message of each error code, because a damaged file can repeat one millions of times.
const std::string& Parser::remembered_cause(const boost::system::error_code& error) {
  std::string& cause = causes_[error.value()];
  if (cause.empty()) cause = cause_of(error);
  return cause;
}

void Parser::fail(Ending::State state, std::string_view cause) {
  Ending& damage =
      on_damage_ && boost_.handler().entered_recovery_list ? damage_ : ending_.emplace();
  damage.state = state;
  damage.place = here();
  damage.cause = cause;
  if (ending_) return;
  phase_ = Phase::seeking;
  previous_ = ' ';
}

// An object after ',' or '[' is an array's element; one after ':' is an object's member.
void Parser::find_next_object() {
  const char next = text_.front();
  const bool in_array = boost_.handler().recovery_list_is_array;
  const bool may_start = in_array ? previous_ == ',' || previous_ == '[' : previous_ == ':';
  if (next != '{' || !may_start) {
    const std::string_view passed = text_.substr(0, text_.find('{', 1));
    if (const std::size_t last = passed.find_last_not_of(white_space); last != npos)
      previous_ = passed[last];
    return advance(passed.size());
  }
  on_damage_(damage_);
  boost::system::error_code ignored;
  boost_.reset();
  boost_.handler().restart(*dialect_.list);
  write(true, in_array ? "[" : R"({"":)", ignored);
  phase_ = Phase::parsing;
  recovered_ = true;
}

}  // namespace analyzer::json
