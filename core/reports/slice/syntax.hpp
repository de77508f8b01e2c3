// The values of --where and --group-by. A wrong one throws UsageError.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace analyzer {

// A regular expression of RE2, which takes linear time whatever names an input has.
class Pattern {
 public:
  // `option` is for the error.
  Pattern(const std::string& expression, std::string_view option);

  // The captures of the first match, joined by spaces, or the match itself if there are none.
  std::optional<std::string> find_in(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

// So long after the run's start, or since 1970.
struct Moment {
  std::int64_t ns = 0;
  bool is_date = false;
};

enum class Relation { equal, matches, less, at_most, greater, at_least };

// KEY=VALUE, KEY~REGEX, KEY>FIGURE...
struct Condition {
  std::string text;  // as typed
  std::string key;
  Relation relation = Relation::equal;
  bool is_negated = false;
  std::string value;
  std::optional<Pattern> pattern;
  // For `time`, the ends of the window; for `start` and `end`, the first alone.
  std::optional<Moment> from, to;

  bool is_of_time() const { return key == "time" || key == "start" || key == "end"; }
};

// KEY, KEY~REGEX, or a REGEX on the group's name.
struct GroupingRule {
  std::string key;
  std::optional<Pattern> pattern;
};

Condition parse_condition(const std::string& text);
GroupingRule parse_grouping(const std::string& text);

}  // namespace analyzer
