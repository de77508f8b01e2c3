#include "reports/reasons.hpp"

#include <algorithm>
#include <cctype>

namespace analyzer {
namespace {

// Plugins cut long messages short, at a place that depends on the numbers before it.
constexpr std::size_t most_reason_bytes = 200;
constexpr std::size_t longest_address = 300;

bool is_digit(unsigned char each) { return std::isdigit(each) != 0; }
bool is_hex_digit(unsigned char each) { return std::isxdigit(each) != 0; }
bool is_in_word(unsigned char each) { return std::isalnum(each) != 0; }
bool is_in_host_name(unsigned char each) { return is_in_word(each) || each == '.' || each == '-'; }

std::size_t length_of(std::string_view text, bool (*belongs)(unsigned char)) {
  return std::ranges::find_if_not(text, belongs) - text.begin();
}

// Of a host's name at the start of `rest`, or 0. It shows by what is around it: "//host",
// "host/10.0.0.1" as Java writes it, or "host:7337", unless that is a source file and its line.
std::size_t host_length(std::string_view before, std::string_view rest) {
  const std::string_view name = rest.substr(0, length_of(rest, is_in_host_name));
  const std::string_view after = rest.substr(name.size());
  if (before.ends_with("://")) return name.size();
  if (after.size() < 2 || !is_digit(after[1])) return 0;
  const std::string_view number = after.substr(1, length_of(after.substr(1), is_in_host_name));
  if (after[0] == '/') return std::ranges::count(number, '.') == 3 ? name.size() : 0;
  constexpr std::string_view sources[] = {".java", ".scala", ".py",  ".go", ".rs",
                                          ".c",    ".cc",    ".cpp", ".cu", ".js"};
  const bool is_source =
      std::ranges::any_of(sources, [&](std::string_view each) { return name.ends_with(each); });
  const bool is_plain_word = name.find_first_of(".-") == std::string_view::npos;
  return after[0] == ':' && !is_source && (!is_plain_word || length_of(number, is_digit) >= 4)
             ? name.size()
             : 0;
}

// Of an IPv6 address at the start of `rest`, or 0.
std::size_t ipv6_length(std::string_view rest) {
  const std::string_view address = rest.substr(
      0, length_of(rest, [](unsigned char each) { return is_hex_digit(each) || each == ':'; }));
  const bool is_whole = address.size() == rest.size() || !is_in_word(rest[address.size()]);
  return is_whole && std::ranges::count(address, ':') >= 2 && std::ranges::any_of(address, is_digit)
             ? address.size()
             : 0;
}

// Hexadecimal without a digit shows by its length, or as a part of a UUID or a hashed path.
bool is_number(std::string_view word, std::string_view before, std::string_view after) {
  if (word.starts_with("0x")) return std::ranges::all_of(word.substr(2), is_hex_digit);
  if (!std::ranges::all_of(word, is_hex_digit)) return false;
  return std::ranges::any_of(word, is_digit) || word.size() >= 8 ||
         (word.size() == 4 && (before.ends_with("#-") || before.ends_with("#:"))) ||
         (word.size() == 2 && before.ends_with('/') && after.starts_with('/'));
}

// Of the address or number at the start of `rest`, or 0.
std::size_t masked_length(std::string_view before, std::string_view rest) {
  const std::string_view start = rest.substr(0, longest_address);
  if (const std::size_t address = ipv6_length(start); address > 0) return address;
  const std::size_t word = length_of(rest, is_in_word);
  if (word == 0) return 0;
  if (const std::size_t host = host_length(before, start); host > 0) return host;
  return is_number(rest.substr(0, word), before, rest.substr(word)) ? word : 0;
}

// The parts of one address, date or decimal make one mark, as does a minus with its number.
void append_mark(std::string& reason) {
  const std::size_t size = reason.size();
  const bool goes_on = size >= 2 && reason[size - 2] == '#' &&
                       std::string_view(".:-,").find(reason.back()) != std::string_view::npos;
  if (goes_on || reason.ends_with(" -") || reason.ends_with("=-")) reason.pop_back();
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
    std::size_t length = masked_length(reason, rest);
    if (length > 0) {
      append_mark(reason);
    } else if (is_in_word(first)) {
      length = length_of(rest, is_in_word);
      append_word(reason, rest.substr(0, std::min(length, most_reason_bytes)));
    } else if (first > ' ') {
      reason += rest.front();
    } else if (!reason.empty() && !reason.ends_with(' ')) {
      reason += ' ';
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  if (reason.ends_with(' ')) reason.pop_back();
  return reason;
}

}  // namespace analyzer
