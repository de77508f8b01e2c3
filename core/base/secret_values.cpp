#include "base/secret_values.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

namespace analyzer {
namespace {

// Patterns look at most this far ahead, which keeps the work linear. Separators are short.
constexpr std::size_t context_bytes = 200;

bool starts_with(std::string_view text, const RE2& pattern) {
  return pattern.Match(text.substr(0, context_bytes), 0, std::min(text.size(), context_bytes),
                       RE2::ANCHOR_START, nullptr, 0);
}

// If `text` starts with the pattern, removes the match and returns true.
bool skip(std::string_view& text, const RE2& pattern) {
  re2::StringPiece start(text.data(), std::min(text.size(), context_bytes));
  if (!RE2::Consume(&start, pattern)) return false;
  text.remove_prefix(start.data() - text.data());
  return true;
}

std::string_view up_to(std::string_view text, std::string_view ends) {
  return text.substr(0, text.find_first_of(ends));
}

// Returns the " or ' that starts `text`, with any backslashes that escape it, or an empty string.
std::string_view opening_quote(std::string_view text) {
  const std::size_t at = text.substr(0, 8).find_first_not_of('\\');
  const bool is_quote = at != std::string_view::npos && (text[at] == '"' || text[at] == '\'');
  return text.substr(0, is_quote ? at + 1 : 0);
}

// Returns the text between the quotes, or up to the end of the line if the closing one is missing.
std::string_view quoted_value(std::string_view text, std::string_view quote) {
  text.remove_prefix(quote.size());
  // Here the quote does not open a value but closes a string, as in: "password=", "next".
  if (text.starts_with(", ") || text.starts_with(",\"") || text.starts_with(" + ")) return {};
  constexpr std::size_t longest_value = 16 << 10;
  for (std::size_t at = 0;
       (at = text.substr(0, longest_value).find(quote, at)) != std::string_view::npos;
       at += quote.size()) {
    if (at == 0) return {};
    if (text.substr(at + quote.size()).starts_with(quote)) {
      at += quote.size();  // SQL doubles a quote to escape it
    } else if (text[at - 1] != '\\' || (quote.size() == 1 && at > 1 && text[at - 2] == '\\')) {
      return text.substr(0, at);
    }
  }
  return up_to(text, "\r\n");
}

// A password may contain punctuation, so that ends the value only if other syntax clearly follows.
std::string_view unquoted_value(std::string_view text) {
  static const RE2 ending(
      R"(\s|[&;,] ?[\w.-]+=|[,;"'`)\]}|]+(\s|$|\\?["'<]|[,;:.)\]}](\W|$))|\\+[nrt"']|</)");
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const bool may_end = std::isalnum(static_cast<unsigned char>(text[end])) == 0;
    if (may_end && starts_with(text.substr(end), ending)) break;
  }
  return text.substr(0, end);
}

std::string_view value_at(std::string_view text) {
  const std::string_view quote = opening_quote(text);
  return quote.empty() ? unquoted_value(text) : quoted_value(text, quote);
}

// Returns the value after "NAME:", unless it looks like prose, a schema's type or source code.
std::string_view value_after_colon(std::string_view rest, Secrecy secrecy) {
  static const RE2 no_value(
      R"([{\[]|:|//|(?i:string|str|(big|small|tiny)?int|integer|long|double|float|boolean|binary)"
      R"(|bytes|(var)?char|decimal|date|timestamp|struct|array|map)\b)");
  static const RE2 plain_word(R"([A-Za-z][a-z]{0,14}([\s,.:;)]|$)|\W(\s|$))");
  const bool is_prose = secrecy != Secrecy::certain && starts_with(rest, plain_word);
  return is_prose || starts_with(rest, no_value) ? std::string_view() : value_at(rest);
}

// Returns the value after "NAME=". `previous` is the character before the name.
std::string_view value_after_equals(std::string_view rest, char previous) {
  static const RE2 with_spaces(R"(\w[^\s;="']*( [^\s;="']+)+;)");
  if (rest.starts_with('{') && !rest.starts_with("{{")) return up_to(rest.substr(1), "}\n");
  if (previous == ';' && starts_with(rest, with_spaces)) return up_to(rest, ";");
  return value_at(rest);
}

// Returns the value after "NAME = ", unless a query plan or SQL is comparing two columns.
std::string_view value_after_spaced_equals(std::string_view name, std::string_view rest) {
  static const RE2 column(R"(\w+#\d|[a-z_]+\(|\w{1,30}\.[a-zA-Z_]+([\s),;]|$))");
  return starts_with(rest, column) || unquoted_value(rest) == name ? std::string_view()
                                                                   : value_at(rest);
}

// Returns the value of an Authorization or Cookie header, which may contain spaces.
std::string_view value_of_header(std::string_view name, std::string_view rest) {
  static const RE2 scheme(
      R"((?i)\[?(Bearer|Basic|Token|Negotiate|NTLM|ApiKey|SharedKey|AWS|OAuth) +)");
  static const RE2 cookie(R"([\w.-]+=)");
  static const RE2 with_parameters(R"((AWS4-HMAC-SHA256|Digest) )");
  rest.remove_prefix(opening_quote(rest).size());
  if (name.ends_with("ookie") && starts_with(rest, cookie)) return up_to(rest, "\"'\\\r\n");
  if (skip(rest, with_parameters)) return up_to(rest, "\r\n");
  // Hadoop describes an expired token as "token (HDFS_DELEGATION_TOKEN ...)".
  return skip(rest, scheme) && !rest.starts_with('(') ? unquoted_value(rest) : std::string_view();
}

// Handles NAME=VALUE, "NAME": "VALUE", NAME -> VALUE, and a query plan's (NAME#12 = VALUE).
std::string_view assigned_value(std::string_view before, std::string_view name,
                                std::string_view rest, Secrecy secrecy) {
  static const RE2 end_of_name(R"(#\d+L?|\\*["'`]\]?)");
  static const RE2 colon(R"( ?:[ \t]*)");
  static const RE2 spaced_equals(R"([ \t]+(=>|==?|->|:=)[ \t]*|=>|->)");
  static const RE2 equals(R"(=|\\+u003[dD])");  // also as JSON may escape it
  skip(rest, end_of_name);
  const bool is_spaced = skip(rest, spaced_equals);
  const bool is_colon = !is_spaced && skip(rest, colon);
  if (!is_spaced && !is_colon && !skip(rest, equals)) return {};

  // Leave private keys to their own pattern in secrets.cpp, which keeps the BEGIN line visible.
  if (rest.substr(opening_quote(rest).size()).starts_with("-----BEGIN")) return {};
  if (const std::string_view header = value_of_header(name, rest); !header.empty()) return header;
  // In a list of mounts, "/etc/passwd:/etc/passwd" is not an assignment.
  if (is_colon) return before.ends_with('/') ? "" : value_after_colon(rest, secrecy);
  if (is_spaced) return value_after_spaced_equals(name, rest);
  return value_after_equals(rest, before.empty() ? ' ' : before.back());
}

// Handles --NAME VALUE, option("NAME", "VALUE"), (NAME,VALUE), SQL's NAME 'VALUE', XML, JSON's
// {"name": NAME, "value": VALUE}, and a URL that is encoded within a URL.
std::string_view following_value(std::string_view before, std::string_view name,
                                 std::string_view rest, Secrecy secrecy) {
  static const RE2 after_flag(R"(\\*["']?,? +|\\*["'],)");
  static const RE2 opens_pair(
      R"((?i)((option|set|config|conf|put|property|add)\w*|[^\w]|^)\(\\*["']$|EqualTo\($)");
  static const RE2 comma(R"(\\*["']?, ?)");
  static const RE2 before_literal(R"(['`]? +)");
  static const RE2 xml_value(R"(>|</name>\s*<value>)");
  static const RE2 json_value(R"(\\*", ?\\*"[vV]alue\\*": ?)");
  static const RE2 encoded_equals("%3[dD]");
  static const RE2 setting_verb(R"((configure|config) set $)");
  // A list of columns also looks like (NAME,VALUE), but column names have at most one dot.
  const bool is_property = before.ends_with('(') && std::ranges::count(name, '.') > 1;

  if (skip(rest, json_value)) return value_at(rest);
  if (skip(rest, encoded_equals)) return unquoted_value(rest.substr(0, rest.find("%26")));
  if ((name.starts_with('-') || RE2::PartialMatch(before, setting_verb)) &&
      skip(rest, after_flag)) {
    return rest.starts_with('-') ? std::string_view() : value_at(rest);
  }
  if ((is_property || RE2::PartialMatch(before, opens_pair)) && skip(rest, comma)) {
    return value_at(rest);
  }
  if ((before.ends_with('<') || before.ends_with("<name>")) && skip(rest, xml_value)) {
    return up_to(rest, "<\n");
  }
  if (!skip(rest, before_literal) || opening_quote(rest).empty()) return {};
  // A parser's "unexpected token '<'" is no secret.
  constexpr std::size_t shortest_token = 8;
  const std::string_view literal = value_at(rest);
  return secrecy == Secrecy::certain || literal.size() >= shortest_token ? literal : "";
}

std::string_view second_cell(std::string_view before, std::string_view rest) {
  static const RE2 line_start(R"((^|\n)[ \t|"]*$)");
  static const RE2 separator(R"("?([ \t]*[|,][ \t]*|[ \t]+))");
  if (!RE2::PartialMatch(before, line_start) || !skip(rest, separator)) return {};
  if (!opening_quote(rest).empty()) return value_at(rest);
  const std::string_view cell = up_to(rest, " \t|\r\n");
  const std::string_view after = up_to(rest.substr(cell.size()), "\r\n");
  return after.find_first_not_of(" \t|") == std::string_view::npos ? cell : "";
}

}  // namespace

std::string_view secret_after(std::string_view text, std::string_view name, Secrecy secrecy,
                              bool is_layout) {
  const auto start = static_cast<std::size_t>(name.data() - text.data());
  const std::size_t looked_back = std::min<std::size_t>(start, 32);
  const std::string_view before = text.substr(start - looked_back, looked_back);
  const std::string_view rest = text.substr(start + name.size());
  // In a URL, "key" and "signature" are what grants access.
  if (secrecy == Secrecy::if_random && (before.ends_with('?') || before.ends_with('&'))) {
    secrecy = Secrecy::likely;
  }

  const auto secret_in = [&](std::string_view after) {
    std::string_view value = assigned_value(before, name, after, secrecy);
    if (value.empty()) value = following_value(before, name, after, secrecy);
    if (value.empty() && is_layout) value = second_cell(before, after);
    return value;
  };
  // Test a short prefix first, and read the whole value only if it is a secret. The caller resumes
  // its search after the secret, so the work stays linear.
  const bool is_secret = is_secret_value(secret_in(rest.substr(0, 2 * context_bytes)), secrecy);
  return is_secret ? secret_in(rest) : std::string_view();
}

}  // namespace analyzer
