// Masks the credentials in text that came from an input, and keeps the rest of that text.
// docs/reference/secrets.md says what counts as a credential. Masking a text again changes nothing.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.hpp"

namespace re2 {
class RE2;
}

namespace analyzer {

// Users already know this mask from logs that redact their own settings.
constexpr std::string_view secret_mask = "*********(redacted)";

// A quick filter: false means that the built-in rules would find no secret and no name of one.
bool may_hold_secret(std::string_view text);

// Masks by the built-in rules and by what it has learnt from one input's settings. Threads may
// share an instance while none calls learn().
class Secrets {
 public:
  // Learns from a setting, which may be one of the input's own redaction patterns, or may hold a
  // secret. Such a secret is then masked wherever else it appears.
  void learn(std::string_view name, std::string_view value);
  bool has_learnt() const {
    return !name_patterns_.empty() || !text_patterns_.empty() || !values_.empty();
  }
  // Returns the names of the settings whose patterns were invalid or too many.
  const std::set<std::string>& unusable_patterns() const { return unusable_patterns_; }

  // Returns false if in_value() would find no more under this name than in_text() does.
  bool may_name_secret(std::string_view name) const;

  // The four in_ functions return the masked text, or nullopt if there is nothing to mask.
  std::optional<std::string> in_text(std::string_view text) const { return search(text, false); }
  // For a plugin's classic layout, where a name and its value may be two cells of a row.
  std::optional<std::string> in_layout(std::string_view text) const { return search(text, true); }
  // For a value that has a name, such as a cell under its column.
  std::optional<std::string> in_value(std::string_view name, std::string_view value) const;
  // Like in_value(), but the input's patterns for names are also matched against the value.
  std::optional<std::string> in_setting(std::string_view name, std::string_view value) const;

  void mask(std::string& text) const {
    if (auto changed = in_text(text)) text = std::move(*changed);
  }

 private:
  using Pattern = std::shared_ptr<const re2::RE2>;
  using Parts = std::vector<std::string_view>;

  std::optional<std::string> search(std::string_view text, bool is_layout) const;
  bool matches_name_pattern(std::string_view text) const;
  void find_by_name_patterns(std::string_view text, bool is_layout, Parts& found) const;

  std::vector<Pattern> name_patterns_;
  std::vector<Pattern> text_patterns_;
  std::set<std::string, std::less<>> values_;
  std::set<std::string> unusable_patterns_;
};

// Masks by the built-in rules alone.
inline std::string masked(std::string text) {
  Secrets().mask(text);
  return text;
}

}  // namespace analyzer
