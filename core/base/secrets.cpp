// Nearly all text holds no secret, so the search first looks for hints. A hint is three characters,
// in either case, that a match must contain. Regular expressions run only where a hint is found.
#include "base/secrets.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstring>
#include <mutex>

#include "base/secret_names.hpp"
#include "base/secret_values.hpp"

namespace analyzer {
namespace {

constexpr std::size_t hint_bytes = 3;
constexpr std::size_t npos = std::string_view::npos;

// Each word that secret_names.cpp looks for contains one of these hints.
constexpr std::array<std::string_view, 12> name_hints{"pas", "pwd", "cre", "tok", "key", "sas",
                                                      "sig", "aut", "coo", "_pw", ".pw", "-pw"};

// A secret with a recognizable format. The pattern starts at the hint and captures the secret.
struct SecretFormat {
  std::string_view hint;
  const char* pattern;
  // A pattern that can fail after a long scan looks only this far, which keeps the work linear.
  std::size_t max_bytes = npos;
};

constexpr SecretFormat secret_formats[] = {
    // The password in a URL, but not a port. It may contain '/' and '@', or be truncated.
    {"://",
     R"(://[^\s/:;?\[]*:((?:\d+|(?:\d{6}|/|\d*[^\d\s"@/,;?:)\]|\\])[^\s"@]*))"
     R"((?:@[^\s"@/,;&?]+)*)@)",
     1024},
    {"://", R"(://[^\s/:@;?\[]*:(\d*[^\d\s"@/,;?:.)\]|\\$*{<][^\s"@/]*?)(?:\.\.\.|…))", 1024},
    {"htt", R"(https?://(\w{20,})@)", 1024},       // a token in place of the user
    {"?co", R"(\?code=([\w%=+/-]{20,}))"},         // the key of an Azure function
    {"thi", R"(thin:[^\s/@]+/([^\s@]+)@)", 1024},  // Oracle's JDBC
    {"bea",
     R"((?i)bearer +([\w~+/.-]*[\d_.-][\w~+/-][\w~+/.-]*=*|[\w~+/]{16,}=*|(?-i:[A-Z]{4,}\d*)\b))"},
    {"ide",
     R"((?:IDENTIFIED +BY +(?:PASSWORD +)?['"]?|identified +by +(?:password +)?['"])([^\s'";]+))"},
    {"cur", R"(curl (?:[^\n]*? )?(?:-u ?|--user[ =])["']?[^\s:]*:([^\s"']+))", 1024},
    {"mys", R"(mysql\w* (?:[^\n]*? )?-p["']?([^\s"']+))", 1024},
    {"bee", R"(beeline (?:[^\n]*? )?-p +["']?([^\s"']+))", 1024},
    {"doc", R"(docker login (?:[^\n]*? )?-p +["']?([^\s"']+))", 1024},
    {"sql", R"(sqlplus (?:-\w+ )*\w+/([^\s@]+))"},
    {"aes", R"(aes_(?:en|de)crypt\((?:[^,()]|\([^()]*\))*, ?'?(\w{16,}))", 1024},
    {"ssh", R"(sshpass +-p *["']?([^\s"']+))"},
    {"beg",
     R"((?s)BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr])*(.+?)(?:(?:\s|\\+[nr])*-----END|$))"},
    {"hoo", R"(hooks\.slack\.com/services/([\w/]+))"},
    // Tokens that their issuers mark with a prefix.
    {"aki", R"((AKIA[A-Z0-9]{16})\b)"},
    {"asi", R"((ASIA[A-Z0-9]{16})\b)"},
    {"aiz", R"((AIza[\w-]{35}))"},
    {"ya2", R"((ya29\.[\w.-]{20,}))"},
    {"eyj", R"((eyJ[\w-]{10,}\.[\w-]{10,}(?:\.[\w-]*)?))", 16384},
    {"dap", R"((dapi[0-9a-f]{32}(?:-\d)?))"},
    {"ghp", R"((ghp_\w{30,}))"},
    {"ghs", R"((ghs_\w{30,}))"},
    {"gho", R"((gho_\w{30,}))"},
    {"git", R"((github_pat_\w{30,}))"},
    {"glp", R"((glpat-[\w-]{20,}))"},
    {"xox", R"((xox[abprs]-[\w-]{10,}))"},
    {"hf_", R"((hf_[A-Za-z]{30,}))"},
    {"sk_", R"((sk_live_\w{20,}))"},
    {"sk-", R"((sk-(?:(?:proj|ant)-[\w-]{20,}|[A-Za-z0-9]{32,})))"},
};

// Packs three bytes into a number. Setting bit 5 of each byte makes letters lower case.
constexpr std::uint32_t code_of(const char* text) {
  const auto byte = [&](int at) {
    return static_cast<std::uint32_t>(static_cast<unsigned char>(text[at]));
  };
  return byte(0) | byte(1) << 8U | byte(2) << 16U | 0x202020U;
}

constexpr std::uint32_t slot_bits = 13;
constexpr std::uint32_t slot_of(std::uint32_t code) {
  return code * 0x9e3779b1U >> (32 - slot_bits);
}

// A hash filter for the hints. Other text may share a slot, which only costs an exact comparison.
constexpr auto hint_slots = [] {
  std::array<bool, 1U << slot_bits> slots{};
  for (const std::string_view hint : name_hints) slots[slot_of(code_of(hint.data()))] = true;
  for (const SecretFormat& format : secret_formats)
    slots[slot_of(code_of(format.hint.data()))] = true;
  return slots;
}();

bool is_name_hint(std::uint32_t code) {
  return std::ranges::any_of(name_hints, [&](auto hint) { return code_of(hint.data()) == code; });
}

bool is_hint(std::uint32_t code) {
  return hint_slots[slot_of(code)] &&
         (is_name_hint(code) || std::ranges::any_of(secret_formats, [&](auto& format) {
            return code_of(format.hint.data()) == code;
          }));
}

// Every letter has bit 6 set, and no digit or space does.
bool may_have_letter(const char* eight_bytes) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, eight_bytes, sizeof bytes);
  return (bytes & 0x4040404040404040U) != 0;
}

std::size_t next_hint(std::string_view text, std::size_t at) {
  // Skip quickly over digits and padding, which make up most of a table. Every hint starts with a
  // letter or within 2 bytes of one.
  constexpr std::size_t step = 6;
  for (at = std::min(at, text.size()); at + hint_bytes <= text.size();) {
    while (at >= 2 && at + step + hint_bytes <= text.size() && !may_have_letter(&text[at - 2])) {
      at += step;
    }
    for (const std::size_t end = std::min(at + step, text.size() - hint_bytes + 1); at < end;
         ++at) {
      if (is_hint(code_of(&text[at]))) return at;
    }
  }
  return npos;
}

bool is_in_name(unsigned char each) {
  return std::isalnum(each) != 0 || each == '_' || each == '.' || each == '-';
}

std::string_view name_around(std::string_view text, std::size_t at) {
  std::size_t start = at, end = at;
  while (start > 0 && is_in_name(text[start - 1])) --start;
  while (end < text.size() && is_in_name(text[end])) ++end;
  return text.substr(start, end - start);
}

std::size_t end_of(std::string_view part, std::string_view text) {
  return part.data() + part.size() - text.data();
}

// Each pattern is compiled when its hint is first found.
const RE2& pattern_of(const SecretFormat& format) {
  static std::array<std::once_flag, std::size(secret_formats)> compiled;
  static std::array<std::optional<RE2>, std::size(secret_formats)> patterns;
  const auto index = static_cast<std::size_t>(&format - secret_formats);
  std::call_once(compiled.at(index),
                 [&] { patterns.at(index).emplace(format.pattern, RE2::Latin1); });
  return *patterns.at(index);
}

std::string_view secret_by_format(std::string_view text, std::size_t at) {
  const auto is_alnum = [&](std::size_t place) {
    return std::isalnum(static_cast<unsigned char>(text[place])) != 0;
  };
  const bool follows_escape = at > 1 && text[at - 2] == '\\';  // as in "\nBearer"
  if (at > 0 && is_alnum(at) && is_alnum(at - 1) && !follows_escape) return {};
  for (const SecretFormat& format : secret_formats) {
    re2::StringPiece rest = text.substr(at, format.max_bytes), secret;
    if (code_of(format.hint.data()) != code_of(&text[at]) ||
        !RE2::Consume(&rest, pattern_of(format), &secret)) {
      continue;
    }
    const std::string_view found(secret.data(), secret.size());
    const bool is_image_tag = text.substr(end_of(found, text)).starts_with("@sha256:");
    return !is_image_tag && is_secret_value(found, Secrecy::certain) ? found : std::string_view();
  }
  return {};
}

Secrecy secrecy_of_name(std::string_view name) {
  const Secrecy secrecy = may_hold_secret(name) ? secrecy_of(name) : Secrecy::none;
  return secrecy != Secrecy::certain && is_secret_variable(name) ? Secrecy::likely : secrecy;
}

// A value that has lost its closing quote seems to end at the opening quote of the next value. The
// name of that one then lies at the end of the first secret, which must therefore be searched too.
constexpr std::size_t searched_tail_bytes = 64;

void find_by_rules(std::string_view text, bool is_layout, std::vector<std::string_view>& found) {
  std::size_t name_end = 0;  // the end of the last name that was checked
  for (std::size_t at = next_hint(text, 0); at != npos;) {
    std::string_view secret = secret_by_format(text, at);
    if (secret.empty() && at >= name_end && is_name_hint(code_of(&text[at]))) {
      const std::string_view name = name_around(text, at);
      const Secrecy secrecy = secrecy_of_name(name);
      name_end = end_of(name, text);
      if (secrecy != Secrecy::none) secret = secret_after(text, name, secrecy, is_layout);
    }
    if (!secret.empty()) found.push_back(secret);
    at = next_hint(text, at + 1);
    // Skip the hints within the secret, but not those before it: a command line may hold several.
    while (at != npos && !found.empty() && &text[at] >= found.back().data() &&
           at + searched_tail_bytes < end_of(found.back(), text)) {
      at = next_hint(text, end_of(found.back(), text) - searched_tail_bytes);
    }
  }
}

// Calls `take` with each match that is not empty.
template <class Take>
void for_each_match(std::string_view text, const RE2& pattern, Take take) {
  re2::StringPiece match;
  for (std::size_t at = 0;
       at < text.size() && pattern.Match(text, at, text.size(), RE2::UNANCHORED, &match, 1);) {
    const std::string_view part(match.data(), match.size());
    if (!part.empty()) take(part);
    at = std::max(end_of(part, text), at + 1);
  }
}

// Replaces the secrets with masks, or returns nullopt if nothing changes. An existing mask stays as
// it is, even if a pattern matches a part of it.
std::optional<std::string> with_masks(std::string_view text,
                                      std::vector<std::string_view> secrets) {
  if (secrets.empty()) return std::nullopt;
  for (std::size_t at = 0; (at = text.find(secret_mask, at)) != npos; at += secret_mask.size()) {
    secrets.push_back(text.substr(at, secret_mask.size()));
  }
  std::ranges::sort(secrets, {}, [](std::string_view each) { return each.data(); });
  std::string result;
  std::size_t done = 0;
  for (const std::string_view secret : secrets) {
    const auto start = static_cast<std::size_t>(secret.data() - text.data());
    if (start >= done) result.append(text.substr(done, start - done)).append(secret_mask);
    done = std::max(done, end_of(secret, text));
  }
  result.append(text.substr(done));
  return result == text ? std::nullopt : std::optional(std::move(result));
}

// A mask changes what stands next to the rest of the text, which may then look like a secret too.
// So this masks until nothing changes. If that takes too long, it masks the whole text.
template <class MaskOnce>
std::optional<std::string> masked_fully(std::string_view text, MaskOnce mask_once) {
  constexpr int max_passes = 8;
  std::optional<std::string> result = mask_once(text);
  for (int passes = 1; result; ++passes) {
    std::optional<std::string> again = mask_once(*result);
    if (!again) break;
    if (passes == max_passes) return std::string(secret_mask);
    result = std::move(again);
  }
  return result;
}

// A short or plain value, such as "postgres", also occurs where it is no secret.
bool is_distinctive(std::string_view value) {
  constexpr std::size_t shortest = 8;
  return value.size() >= shortest && value.find_first_of("0123456789") != npos &&
         std::ranges::any_of(value, [](unsigned char each) { return std::isalpha(each) != 0; });
}

}  // namespace

bool may_hold_secret(std::string_view text) { return next_hint(text, 0) != npos; }

void Secrets::learn(std::string_view name, std::string_view value) {
  // Each pattern or value costs a pass over all text, and no real input has more than this.
  constexpr std::size_t max_patterns = 16, max_values = 100;
  const bool is_text_pattern = name.ends_with("redaction.string.regex");
  if (is_text_pattern || name.ends_with("redaction.regex") ||
      name.ends_with("redaction.options.regex")) {
    std::vector<Pattern>& patterns = is_text_pattern ? text_patterns_ : name_patterns_;
    const auto is_same = [&](const Pattern& each) { return each->pattern() == value; };
    if (value.empty() || value == secret_mask || std::ranges::any_of(patterns, is_same)) return;
    auto pattern = std::make_shared<const RE2>(value, RE2::Quiet);
    if (pattern->ok() && patterns.size() < max_patterns) return patterns.push_back(pattern);
    unusable_patterns_.emplace(name);
    return;
  }
  Parts found;
  find_by_rules(value, false, found);
  if (is_secret_value(value, secrecy_of_name(name))) found.push_back(value);
  for (const std::string_view each : found) {
    if (is_distinctive(each) && values_.size() < max_values) values_.emplace(each);
  }
}

void Secrets::find_by_name_patterns(std::string_view text, bool is_layout, Parts& found) const {
  for (const Pattern& pattern : name_patterns_) {
    std::size_t done = 0;
    for_each_match(text, *pattern, [&](std::string_view match) {
      if (match.data() < text.data() + done) return;
      const std::string_view name = name_around(text, match.data() - text.data());
      const std::string_view secret = secret_after(text, name, Secrecy::likely, is_layout);
      done = end_of(secret.empty() ? name : secret, text);
      if (!secret.empty()) found.push_back(secret);
    });
  }
}

std::optional<std::string> Secrets::search(std::string_view text, bool is_layout) const {
  return masked_fully(text, [&](std::string_view current) {
    Parts found;
    find_by_rules(current, is_layout, found);
    find_by_name_patterns(current, is_layout, found);
    for (const Pattern& pattern : text_patterns_) {
      for_each_match(current, *pattern, [&](std::string_view match) { found.push_back(match); });
    }
    for (const std::string& value : values_) {
      for (std::size_t at = 0; (at = current.find(value, at)) != npos; at += value.size()) {
        found.push_back(current.substr(at, value.size()));
      }
    }
    return with_masks(current, std::move(found));
  });
}

bool Secrets::matches_name_pattern(std::string_view text) const {
  return std::ranges::any_of(name_patterns_,
                             [&](const Pattern& each) { return RE2::PartialMatch(text, *each); });
}

bool Secrets::may_name_secret(std::string_view name) const {
  return secrecy_of_name(name) != Secrecy::none || matches_name_pattern(name);
}

std::optional<std::string> Secrets::in_value(std::string_view name, std::string_view value) const {
  return masked_fully(value, [&](std::string_view current) {
    const bool is_secret = is_secret_value(current, secrecy_of_name(name)) ||
                           (!current.empty() && matches_name_pattern(name));
    return is_secret ? with_masks(current, {current}) : in_text(current);
  });
}

std::optional<std::string> Secrets::in_setting(std::string_view name,
                                               std::string_view value) const {
  return masked_fully(value, [&](std::string_view current) {
    // The system that wrote the log also masks a setting whose value matches a pattern for names.
    const bool is_secret = !current.empty() && matches_name_pattern(current);
    return is_secret ? with_masks(current, {current}) : in_value(name, current);
  });
}

}  // namespace analyzer
