// Parses the values of --where and --group-by. A malformed value throws UsageError.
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

// An RE2 regular expression, which matches in linear time on any input.
class Pattern {
 public:
  // `option` is named in the error message.
  Pattern(const std::string& expression, std::string_view option);

  // Returns the first match's captures joined by spaces, or the whole match if there are none.
  std::optional<std::string> find_in(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

// A time since the run's start, or since 1970 if `is_date` is set.
struct Moment {
  std::int64_t ns = 0;
  bool is_date = false;
};

enum class Relation { equal, matches, less, at_most, greater, at_least };

// One value of --where, such as KEY=VALUE, KEY~REGEX or KEY>FIGURE.
struct Condition {
  std::string text;  // as typed
  std::string key;
  Relation relation = Relation::equal;
  bool is_negated = false;
  std::string value;
  std::optional<Pattern> pattern;
  // For the key `time`, these are the ends of the window. `start` and `end` use only `from`.
  std::optional<Moment> from, to;

  bool is_of_time() const { return key == "time" || key == "start" || key == "end"; }
};

// The value of --group-by: KEY, KEY~REGEX, or a REGEX on the group's name.
struct GroupingRule {
  std::string key;
  std::optional<Pattern> pattern;
};

Condition parse_condition(const std::string& text);
GroupingRule parse_grouping(const std::string& text);

}  // namespace analyzer
