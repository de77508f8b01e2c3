#include "base/secret_names.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "base/strings.hpp"

namespace analyzer {
namespace {

// These match at the end of a name, however its words are joined: PGPASSWORD, apiKey, api_key_2.
// Each word that marks a secret must contain one of the `name_hints` in secrets.cpp.
constexpr std::array certain_endings{
    "password",        "passwd",        "passphrase", "storepass",    "keypass",
    "apikey",          "accesskey",     "secretkey",  "accesskeyid",  "privatekey",
    "accountkey",      "encryptionkey", "signingkey", "masterkey",    "licensekey",
    "subscriptionkey", "sessionkey",    "sharedkey",  "authkey",      "storagekey",
    "sshkey",          "ssekey",        "appkey",     "authuserinfo", "apikeys"};
constexpr std::array likely_endings{"secret", "token",         "credential", "credentials",
                                    "pwd",    "authorization", "cookie"};
// Many other words end in these, so they must be the whole last word.
constexpr std::array likely_last_words{"pass", "sig", "creds", "pw"};
// After these words, "pass" means a step of some work and not a password.
constexpr std::array words_before_a_step{"first", "second", "single",  "one",
                                         "two",   "multi",  "forward", "backward"};
// These match anywhere in the name of an environment variable, such as DB_PASS_PROD.
constexpr std::array words_of_variables{"key",  "keys", "pw",    "pwd",
                                        "pass", "pat",  "token", "creds"};
constexpr std::array random_last_words{"key", "signature", "auth", "secrets"};

// These match anywhere in a name, as in fs.azure.account.key.ACCOUNT.dfs.core.windows.net...
constexpr std::array inner_words{
    " password ",    " passwd ",  " passphrase ", " secret ",        " sas ",
    " account key ", " api key ", " api token ",  " refresh token ", " access token ",
    " private key ", " apikey ",  " credential ", " credentials ",   " encryption key "};
// ...unless the last word shows that the value only describes the secret.
constexpr std::array describing_words{
    "algorithm", "arn",      "class",  "count",    "dir",     "enable",    "enabled",
    "endpoint",  "env",      "error",  "file",     "format",  "exception", "id",
    "impl",      "interval", "java",   "length",   "manager", "mode",      "name",
    "path",      "period",   "policy", "provider", "py",      "ref",       "redactor",
    "required",  "scala",    "scope",  "size",     "time",    "type",      "timeout",
    "ttl",       "uri",      "url",    "version",  "wait",    "ratio"};

// Splits a name into lower-case words without digits: "fs.s3a.accessKey" is fs, s, a, access, key.
Strings words_of(std::string_view name) {
  Strings words;
  unsigned char previous = 0;
  for (const unsigned char each : name) {
    if (std::isalpha(each)) {
      if (!std::isalpha(previous) || (std::islower(previous) && std::isupper(each))) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(each));
    }
    previous = each;
  }
  return words;
}

bool looks_generated(std::string_view value) {
  static const RE2 token(R"([\w+/%=-]{20,})");
  const auto has = [&](int (*is_of_kind)(int)) {
    return std::ranges::any_of(value, [&](unsigned char each) { return is_of_kind(each) != 0; });
  };
  static const RE2 uuid(R"([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})");
  // A path has the same characters as a token, but more separators.
  const auto separators = std::ranges::count_if(
      value, [](char each) { return each == '/' || each == '_' || each == '-'; });
  return separators * 7 < std::ssize(value) && has(::isdigit) && has(::isalpha) &&
         RE2::FullMatch(value, token) && !RE2::FullMatch(value, uuid);
}

}  // namespace

Secrecy secrecy_of(std::string_view name) {
  constexpr std::size_t longest_name = 300;
  const Strings words = name.size() <= longest_name ? words_of(name) : Strings();
  if (words.empty()) return Secrecy::none;
  const std::string joined = join(words, "");
  const std::string spaced = " " + join(words, " ") + " ";
  const auto ends_name = [&](std::string_view ending) { return joined.ends_with(ending); };
  const auto is_last = [&](std::string_view word) { return words.back() == word; };
  const auto is_within = [&](std::string_view part) {
    return spaced.find(part) != std::string::npos;
  };
  const auto is_before_last = [&](std::string_view word) {
    return words.size() > 1 && words.end()[-2] == word;
  };

  if (std::ranges::any_of(certain_endings, ends_name)) return Secrecy::certain;
  if (is_last("pass") && std::ranges::any_of(words_before_a_step, is_before_last))
    return Secrecy::none;
  if (std::ranges::any_of(likely_endings, ends_name) ||
      std::ranges::any_of(likely_last_words, is_last) ||
      (std::ranges::any_of(inner_words, is_within) &&
       std::ranges::none_of(describing_words, is_last))) {
    return Secrecy::likely;
  }
  return std::ranges::any_of(random_last_words, is_last) ? Secrecy::if_random : Secrecy::none;
}

bool is_secret_variable(std::string_view name) {
  const std::string_view variable = name.substr(name.rfind('.') + 1);
  const auto is_lower = [](unsigned char each) { return std::islower(each) != 0; };
  if (variable.find('_') == std::string_view::npos || std::ranges::any_of(variable, is_lower))
    return false;
  const Strings words = words_of(variable);
  const auto is_among = [&](const char* word) { return contains(words, word); };
  const auto is_last = [&](std::string_view word) { return words.back() == word; };
  return std::ranges::any_of(words_of_variables, is_among) &&
         std::ranges::none_of(describing_words, is_last);
}

bool is_secret_value(std::string_view value, Secrecy secrecy) {
  if (secrecy == Secrecy::none || value.empty()) return false;
  if (secrecy == Secrecy::if_random) return looks_generated(value);

  static const RE2 no_value(
      R"((?is)true|false|yes|no|null|none|\?|\*+|\*+\(redacted.*|[\[<]?(redacted|hidden)[\]>]?)"
      R"(|\$\{[\w.:-]*\}?|(?-i:\$[A-Z_]+)|\{\{.*)");
  // A small number, a file, a folder, or a Java class.
  static const RE2 harmless(
      R"(-?\d{1,4}(\.\d+)?|(file:)?(/[\w.-]+)+\.\w{1,6}|/[a-z][\w.-]*(/[a-zA-Z][\w.-]*)*/?)"
      R"(|(com|org|io|net)(\.[a-z]\w*)+\.[A-Z][\w$]*)");
  if (RE2::FullMatch(value, no_value)) return false;
  return secrecy == Secrecy::certain || looks_generated(value) || !RE2::FullMatch(value, harmless);
}

}  // namespace analyzer
