#include "fuzz/json_reference.hpp"

#include <algorithm>
#include <cstdlib>

#include <boost/json/basic_parser_impl.hpp>

namespace fuzz {
namespace {

namespace json = analyzer::json;

// Follows the paths through Boost.JSON's callbacks.
class PlainHandler {
 public:
  using Error = boost::system::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_array_size = -1, max_object_size = -1;
  static constexpr std::size_t max_string_size = -1, max_key_size = -1;

  PlainHandler(const JsonPath& root, JsonTranscript& transcript)
      : next_(&root), transcript_(transcript) {}

  bool is_in_unwanted_member() const {
    return std::ranges::any_of(open_, &Container::is_unwanted_member);
  }

  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  static bool on_comment_part(Text, Error&) { return true; }
  static bool on_comment(Text, Error&) { return true; }
  bool on_object_begin(Error&) { return begin(json::Kind::object, "{"); }
  bool on_array_begin(Error&) { return begin(json::Kind::array, "["); }
  bool on_object_end(std::size_t, Error&) { return end(); }
  bool on_array_end(std::size_t, Error&) { return end(); }
  bool on_key_part(Text part, std::size_t, Error&) { return keep(part); }
  bool on_string_part(Text part, std::size_t, Error&) { return keep(part); }
  bool on_number_part(Text part, Error&) { return keep(part); }
  bool on_string(Text last, std::size_t, Error&) { return value(json::Kind::string, whole(last)); }
  bool on_int64(std::int64_t integer, Text last, Error&) { return number(whole(last), integer); }
  bool on_uint64(std::uint64_t, Text last, Error&) { return number(whole(last)); }
  bool on_double(double, Text last, Error&) { return number(whole(last)); }
  bool on_bool(bool truth, Error&) { return value(json::Kind::boolean, truth ? "true" : "false"); }
  bool on_null(Error&) {
    return non_finite.empty() ? value(json::Kind::null, "null") : number(std::string(non_finite));
  }

  bool on_key(Text last, std::size_t, Error&) {
    const std::string key = whole(last);
    const JsonPath* object = open_.back().path;
    next_ = nullptr;
    if (!object) return true;
    if (object->wants_keys) transcript_.add_key(*object, key);
    const auto member = object->members.find(key);
    next_ = member == object->members.end() ? object->other_members : member->second;
    return true;
  }

  std::string_view non_finite;  // if it is set, the next null stands for this word

 private:
  struct Container {
    const JsonPath* path;
    bool is_array;
    bool is_unwanted_member;
  };

  bool keep(Text part) {
    parts_ += part;
    return true;
  }

  std::string whole(Text last) { return std::exchange(parts_, {}).append(last); }

  bool value(json::Kind kind, std::string_view text) {
    if (next_ && next_->wants_values) transcript_.add_value(*next_, kind, text);
    return true;
  }

  // Boost.JSON's own doubles can be wrong in the last place, so strtod() takes their place. A Value
  // that has only its text scales from the digits, without the short cuts of the reader's values.
  bool number(const std::string& text, std::optional<std::int64_t> integer = {}) {
    if (!next_ || !next_->wants_values) return true;
    const double real = std::strtod(text.c_str(), nullptr);
    const json::Value digits{json::Kind::number, text};
    transcript_.add_value(*next_, json::Kind::number, text);
    transcript_.add_figures({std::isfinite(real) ? std::optional(real) : std::nullopt,
                             integer ? integer : digits.integer(), digits.scaled(3)});
    return true;
  }

  bool begin(json::Kind kind, std::string_view text) {
    value(kind, text);
    const bool is_member = !open_.empty() && !open_.back().is_array;
    open_.push_back({next_, kind == json::Kind::array, is_member && !next_});
    return expect_element();
  }

  bool end() {
    const JsonPath* path = open_.back().path;
    if (path && path->wants_ends) transcript_.add_end(*path);
    open_.pop_back();
    return expect_element();
  }

  // In an object, the next key chooses another path.
  bool expect_element() {
    next_ = !open_.empty() && open_.back().path ? open_.back().path->elements : nullptr;
    return true;
  }

  const JsonPath* next_;
  JsonTranscript& transcript_;
  std::vector<Container> open_;
  std::string parts_;
};

// Returns the first NaN, Infinity or -Infinity that is not in a string, or else the text's end.
std::string_view first_non_finite(std::string_view text) {
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    in_string = in_string != (text[at] == '"');
    if (in_string && text[at] == '\\') ++at;
    if (in_string) continue;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (text[at] == word[0] && text.substr(at).starts_with(word))
        return text.substr(at, word.size());
    }
  }
  return text.substr(text.size());
}

// Returns the code of the \u escape at this place, or 0.
unsigned long escaped_code_at(const std::string& text, std::size_t at) {
  if (at + 6 > text.size() || text[at] != '\\' || text[at + 1] != 'u') return 0;
  return std::strtoul(text.substr(at + 2, 4).c_str(), nullptr, 16);
}

}  // namespace

std::string without_lone_surrogates(std::string_view text) {
  std::string mended(text);
  for (std::size_t at = 0; (at = mended.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned long code = escaped_code_at(mended, at);
    if (code >> 10U == 0xd800 >> 10U && escaped_code_at(mended, at + 6) >> 10U == 0xdc00 >> 10U) {
      at += 6;
    } else if (code >= 0xd800 && code <= 0xdfff) {
      mended.replace(at + 2, 4, "fffd");
    }
  }
  return mended;
}

JsonVerdict verdict_of_boost(std::string_view text, const JsonPath& root, JsonDialect dialect) {
  const auto is_blank = [](std::string_view part) {
    return part.find_first_not_of(" \t\r\n") == std::string_view::npos;
  };
  if (is_blank(text)) return {json::Ending::empty};
  boost::json::parse_options options;
  options.max_depth = analyzer::sdk::limits().nesting;
  options.allow_invalid_utf8 = true;
  options.allow_trailing_commas = dialect.allows_trailing_commas;
  JsonVerdict verdict;
  boost::json::basic_parser<PlainHandler> parser(options, root, verdict.transcript);

  const std::string mended = without_lone_surrogates(text);
  std::string_view rest = mended;
  boost::system::error_code error;
  while (!rest.empty() && !error && !parser.done()) {
    const std::string_view word =
        dialect.allows_non_finite ? first_non_finite(rest) : rest.substr(rest.size());
    if (word.data() > rest.data()) {
      rest.remove_prefix(parser.write_some(true, rest.data(), word.data() - rest.data(), error));
      continue;
    }
    parser.handler().non_finite = word;
    if (parser.write_some(true, "null", 4, error) > 0) rest.remove_prefix(word.size());
    parser.handler().non_finite = {};
  }
  if (error) {
    verdict.state = json::Ending::invalid;
  } else if (!parser.done()) {
    parser.write_some(false, "", 0, error);
    if (error) verdict.state = json::Ending::truncated;
  } else if (!is_blank(rest)) {
    verdict.state = json::Ending::trailing_text;
  }
  verdict.is_error_unwanted = parser.handler().is_in_unwanted_member();
  return verdict;
}

}  // namespace fuzz
