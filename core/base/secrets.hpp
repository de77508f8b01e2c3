// Masks the credentials in text that came from an input, and keeps the rest of that text.
// docs/secrets.md lists what counts as one. Masking a text twice changes nothing more.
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

// The text that users know from logs that mask their own settings.
constexpr std::string_view secret_mask = "*********(redacted)";

// A quick test. If it is false, the built-in rules find no secret and no secret's name in the text.
bool may_hold_secret(std::string_view text);

// The built-in rules, and those that follow from one input's settings. Threads may share it while
// none calls learn().
class Secrets {
 public:
  // Takes note of a setting. It may be one of the input's own redaction patterns, or hold a secret,
  // which is then masked wherever it recurs.
  void learn(std::string_view name, std::string_view value);
  bool has_learnt() const {
    return !name_patterns_.empty() || !text_patterns_.empty() || !values_.empty();
  }
  // The names of the settings whose patterns could not be compiled.
  const std::set<std::string>& unusable_patterns() const { return unusable_patterns_; }

  // These four give none if there is nothing to mask.
  std::optional<std::string> in_text(std::string_view text) const;
  // For a plugin's classic layout, where a name and its value may be two cells of a row.
  std::optional<std::string> in_layout(std::string_view text) const;
  // For a value that has a name, such as a cell under its column.
  std::optional<std::string> in_value(std::string_view name, std::string_view value) const;
  // The same for a setting, to which the input's own patterns for names apply in full.
  std::optional<std::string> in_setting(std::string_view name, std::string_view value) const;

  void mask(std::string& text) const {
    if (auto changed = in_text(text)) text = std::move(*changed);
  }

 private:
  using Pattern = std::shared_ptr<const re2::RE2>;
  using Parts = std::vector<std::string_view>;

  Parts find(std::string_view text, bool is_layout) const;
  void find_by_own_names(std::string_view text, bool is_layout, Parts& found) const;

  std::vector<Pattern> name_patterns_;
  std::vector<Pattern> text_patterns_;
  std::set<std::string, std::less<>> values_;
  std::set<std::string> unusable_patterns_;
};

// By the built-in rules alone.
inline std::string masked(std::string text) {
  Secrets().mask(text);
  return text;
}

}  // namespace analyzer
