#include "reasons.hpp"

#include <algorithm>
#include <cctype>

namespace analyzer {
namespace {

// Plugins cut long messages short, at a place that depends on the numbers before it.
constexpr std::size_t most_reason_bytes = 200;

bool is_digit(unsigned char each) { return std::isdigit(each) != 0; }
bool is_hex_digit(unsigned char each) { return std::isxdigit(each) != 0; }
bool is_in_word(unsigned char each) { return std::isalnum(each) != 0; }
bool is_in_host_name(unsigned char each) { return is_in_word(each) || each == '.' || each == '-'; }

std::size_t length_of(std::string_view text, bool (*belongs)(unsigned char)) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

// Of a host's name at the start of `rest`, or 0. It shows by what is around it: "//host",
// "host/10.0.0.1" as Java writes it, or "a.b.c:80". With fewer dots that last is a file and a line.
std::size_t host_length(std::string_view before, std::string_view rest) {
  const std::size_t length = length_of(rest, is_in_host_name);
  const std::string_view after = rest.substr(length);
  const auto dots = [](std::string_view text) { return std::ranges::count(text, '.'); };
  const bool has_number = after.size() > 1 && is_digit(after[1]);
  const bool has_port = has_number && after[0] == ':' && dots(rest.substr(0, length)) >= 2;
  const bool has_address = has_number && after[0] == '/' &&
                           dots(after.substr(1, length_of(after.substr(1), is_in_host_name))) == 3;
  return before.ends_with("://") || has_port || has_address ? length : 0;
}

// Hexadecimal without a digit shows by its length, or as a part of a UUID or a hashed path.
bool is_number(std::string_view word, std::string_view before, std::string_view after) {
  if (word.starts_with("0x")) return std::ranges::all_of(word.substr(2), is_hex_digit);
  if (!std::ranges::all_of(word, is_hex_digit)) return false;
  return std::ranges::any_of(word, is_digit) || word.size() >= 8 ||
         (word.size() == 4 && (before.ends_with("#-") || before.ends_with("#:"))) ||
         (word.size() == 2 && before.ends_with('/') && after.starts_with('/'));
}

// The parts of one address, date or decimal make one mark, as does a minus with its number.
void append_mark(std::string& reason) {
  const std::size_t size = reason.size();
  if (size >= 2 && reason[size - 2] == '#' &&
      std::string_view(".:-,").find(reason.back()) != std::string_view::npos) {
    reason.pop_back();
  } else if (reason.ends_with(" -") || reason.ends_with("=-")) {
    reason.pop_back();
  }
  if (!reason.ends_with('#')) reason += '#';
}

void append_word(std::string& reason, std::string_view word) {
  for (const char each : word) is_digit(each) ? append_mark(reason) : void(reason += each);
}

}  // namespace

std::string reason_of_message(std::string_view message) {
  std::string reason;
  for (std::string_view rest = message; !rest.empty();) {
    const auto first = static_cast<unsigned char>(rest.front());
    const bool within_character = first >> 6U == 0b10U;
    if (reason.size() >= most_reason_bytes && !within_character) return reason + "...";
    std::size_t length = length_of(rest, is_in_word);
    if (length == 0) {
      length = 1;
      if (first > ' ') {
        reason += rest.front();
      } else if (!reason.empty() && !reason.ends_with(' ')) {
        reason += ' ';
      }
    } else if (const std::size_t host = host_length(reason, rest); host > 0) {
      length = host;
      append_mark(reason);
    } else if (is_number(rest.substr(0, length), reason, rest.substr(length))) {
      append_mark(reason);
    } else {
      append_word(reason, rest.substr(0, std::min(length, most_reason_bytes)));
    }
    rest.remove_prefix(length);
  }
  if (reason.ends_with(' ')) reason.pop_back();
  return reason;
}

}  // namespace analyzer
