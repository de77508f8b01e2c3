#include "fuzz/secret_targets.hpp"

#include "base/secrets.hpp"
#include "base/unicode.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

// A fake secret that the targets insert. The fuzzer cannot guess it, so in output it is a leak.
constexpr std::string_view planted = "Zq7Xw9Lm2Vr5Tn8Jb3Hd";

// These are the forms that docs/reference/secrets.md promises to mask, with % for the secret.
const Strings secret_forms{"password=%",
                           "-Ddb.password=% -Xmx4g",
                           R"({"api_key": "%"})",
                           "client_secret: '%'",
                           "--token %",
                           "DB_PASS_PROD=%",
                           "sort_key=%",
                           "Authorization: Basic %",
                           "Cookie: id=%; a=b",
                           "https://host/a?sig=%&b=1",
                           "postgresql://etl:%@db/sales",
                           "Server=a;Pwd={%};",
                           "<password>%</password>",
                           R"(option("password", "%"))",
                           "Bearer %",
                           "curl -u me:% host",
                           "mysql -p% sales",
                           "glpat-%",
                           "-----BEGIN PRIVATE KEY-----\n%\n-----END PRIVATE KEY-----"};

// Returns whether `masked` is `text` with masks in the place of some parts.
bool differs_only_by_masks(std::string_view masked, std::string_view text) {
  const std::size_t first = masked.find(secret_mask);
  if (first == std::string_view::npos || !text.starts_with(masked.substr(0, first))) return false;
  for (std::size_t start = 0, at = 0;;) {
    const std::size_t mask = masked.find(secret_mask, start);
    const std::string_view kept = masked.substr(start, mask - start);
    if (mask == std::string_view::npos) return text.substr(at).ends_with(kept);
    if ((at = text.find(kept, at)) == std::string_view::npos) return false;
    at += kept.size();
    start = mask + secret_mask.size();
  }
}

// Masks the text, and checks what holds for any text.
std::string checked_masking(const Secrets& secrets, const std::string& text, bool is_layout) {
  const auto mask = is_layout ? &Secrets::in_layout : &Secrets::in_text;
  const std::optional<std::string> masked = (secrets.*mask)(text);
  if (!masked) return text;
  const auto check = [&](bool holds, const char* fault) {
    if (!holds) throw std::logic_error(fault + (":\n" + text + "\nbecomes\n" + *masked));
  };
  const auto is_utf8 = [](std::string_view each) { return valid_utf8_length(each) == each.size(); };
  check(secrets.has_learnt() || may_hold_secret(text), "the quick filter misses a secret");
  check(differs_only_by_masks(*masked, text), "masking changes the rest of the text");
  check(is_utf8(*masked) || !is_utf8(text), "a mask splits a character");
  check(!(secrets.*mask)(*masked), "masking again changes the text");
  return *masked;
}

void require_gone(const std::string& masked) {
  if (masked.find(planted) != std::string::npos)
    throw std::logic_error("a secret survives in:\n" + masked);
}

// The bytes are masked as they are, or with a line that holds a secret at their first '%'.
void mask_by_rules(std::string_view bytes) {
  const std::size_t way = choice_by(bytes, 2 * secret_forms.size());
  std::string text(bytes), form = secret_forms[way / 2];
  form.replace(form.find('%'), 1, planted);
  if (const std::size_t at = text.find('%'); at != std::string::npos)
    text.replace(at, 1, "\n" + form + "\n");
  require_gone(checked_masking({}, text, way % 2 == 0));
}

// The first line is a setting, such as a pattern of the log's own. The secret of another setting is
// put anywhere in the rest, with nothing around it that would give it away.
void mask_by_settings(std::string_view bytes) {
  const std::string_view setting = bytes.substr(0, bytes.find('\n'));
  const std::string_view name = setting.substr(0, setting.find('='));
  const std::string_view value = setting.substr(std::min(name.size() + 1, setting.size()));
  Secrets secrets;
  secrets.learn(name, value);
  secrets.learn("db.password", planted);
  if (const auto masked = secrets.in_setting(name, value))
    require(!secrets.in_setting(name, *masked), "masking a setting again changes it");
  std::string text(bytes.substr(setting.size()));
  text.insert(choice_by(bytes, text.size() + 1), planted);
  require_gone(checked_masking(secrets, text, false));
}

Strings secret_seeds() {
  Strings seeds{"jdbc:oracle:thin:me/p1@db",     "token = 'a''b' %",
                "IDENTIFIED BY 'é1' %",          R"({"name": "pwd", "value": "a\"b"})",
                "(spark.ssl.keyPassword,a1) %",  "secret | a1 |",
                "a?url=b%3Ftoken%3Dc1%26d",      "sshpass -p a1 AKIA0123456789ABCDEF",
                "(token#12 = a1) apikey -> b1 %"};
  for (std::string form : secret_forms) {
    form.replace(form.find('%'), 1, "abcdefghij0123456789");
    seeds.insert(seeds.end(), {form + "%", "%" + form});
  }
  return seeds;
}

Strings setting_seeds() {
  return {"spark.redaction.regex=(?i)pin|url\npin=12 url: 'a'", "api.token=abcd1234\nabcd1234 é",
          "spark.redaction.string.regex=\\d{3}-é?\n123-456", "options=-Dpwd=abcd1234\npwd=a"};
}

}  // namespace

std::vector<Target> secret_targets() {
  return {{"secrets", "core/base/secret", secret_seeds, mask_by_rules},
          {"learnt_secrets", "core/base/secret", setting_seeds, mask_by_settings}};
}

}  // namespace fuzz
