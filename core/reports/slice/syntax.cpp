#include "reports/slice/syntax.hpp"

#include <re2/re2.h>

#include <ctime>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parse_units.hpp"
#include "base/strings.hpp"
#include "model/events.hpp"
#include "reports/statistics.hpp"

namespace analyzer {
namespace {

struct Spelling {
  std::string_view sign;
  Relation relation;
  bool is_negated = false;
};

// A sign must come before any shorter sign that it starts with.
constexpr Spelling spellings[] = {{"!=", Relation::equal, true}, {"!~", Relation::matches, true},
                                  {"==", Relation::equal},       {"=~", Relation::matches},
                                  {"<=", Relation::at_most},     {">=", Relation::at_least},
                                  {"=", Relation::equal},        {"~", Relation::matches},
                                  {"<", Relation::less},         {">", Relation::greater}};

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

UsageError condition_error(const Condition& condition, std::string_view cause) {
  return UsageError{fmt::format("--where '{}': {}", condition.text, cause)};
}

// Parses "90s", or a date in UTC as the text format prints it: "2026-01-31 14:05:00".
Moment parse_moment(const Condition& condition, std::string text) {
  if (const auto seconds = parse_seconds(text == "0" ? "0s" : text))
    return {round_to_int64(*seconds * 1e9)};
  if (text.ends_with('Z')) text.pop_back();
  for (const char* form :
       {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm parts{};
    const char* end = ::strptime(text.c_str(), form, &parts);
    if (end && *end == 0) return {clamp_to_int64(Int128{::timegm(&parts)} * 1'000'000'000), true};
  }
  throw condition_error(condition,
                        "'" + text + "' is no time such as 90s, 1.5h or 2026-01-31T14:05:00Z");
}

void parse_window(Condition& condition) {
  const std::size_t dots = condition.value.find("..");
  if (condition.relation != Relation::equal || dots == std::string::npos) {
    throw condition_error(condition, "write a window as time=30s..2m, time=30s.. or time=..2m");
  }
  const std::string from = trimmed(condition.value.substr(0, dots));
  const std::string to = trimmed(condition.value.substr(dots + 2));
  if (!from.empty()) condition.from = parse_moment(condition, from);
  if (!to.empty()) condition.to = parse_moment(condition, to);
  if (condition.from && condition.to && condition.from->is_date == condition.to->is_date &&
      condition.from->ns >= condition.to->ns) {
    throw condition_error(condition, "the window does not end after it starts");
  }
}

void parse_value(Condition& condition) {
  const std::string& key = condition.key;
  const bool is_time = key == "start" || key == "end" || key == "duration";
  if (key == "time") return parse_window(condition);
  if (condition.relation == Relation::matches) {
    if (is_time) throw condition_error(condition, "compare a time with <, <=, > or >=");
    condition.pattern.emplace(condition.value, "--where");
  } else if (key == "duration") {
    if (parse_moment(condition, condition.value).is_date)
      throw condition_error(condition, "a duration is no date");
  } else if (is_time) {
    condition.from = parse_moment(condition, condition.value);
  } else if (const Strings known(std::begin(event_status_names), std::end(event_status_names));
             key == "status" && !contains(known, condition.value)) {
    throw condition_error(condition, unknown_word_message("status", condition.value, known));
  }
}

}  // namespace

Pattern::Pattern(const std::string& expression, std::string_view option)
    : compiled_(std::make_shared<re2::RE2>(expression, re2::RE2::Quiet)) {
  if (compiled_->ok()) return;
  throw UsageError(
      fmt::format("{}: '{}' is no regular expression: {}", option, expression, compiled_->error()));
}

std::optional<std::string> Pattern::find_in(std::string_view text) const {
  std::vector<re2::StringPiece> found(compiled_->NumberOfCapturingGroups() + 1);
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED,
                        found.data(), static_cast<int>(found.size()))) {
    return std::nullopt;
  }
  Strings captures;
  for (const re2::StringPiece& each : std::span(found).subspan(found.size() > 1 ? 1 : 0)) {
    if (!each.empty()) captures.emplace_back(each.data(), each.size());
  }
  return join(captures, " ");
}

Condition parse_condition(const std::string& text) {
  const std::size_t at = std::min(text.size(), text.find_first_of("!=~<>"));
  Condition condition{text, trimmed(text.substr(0, at))};
  const auto* spelling = std::ranges::find_if(
      spellings, [&](const Spelling& each) { return text.substr(at).starts_with(each.sign); });
  if (condition.key.empty() || spelling == std::end(spellings)) {
    throw condition_error(
        condition,
        "write KEY=VALUE, KEY!=VALUE, KEY~REGEX, KEY>FIGURE or time=FROM..TO, in quotes");
  }
  condition.relation = spelling->relation;
  condition.is_negated = spelling->is_negated;
  condition.value = trimmed(text.substr(at + spelling->sign.size()));
  parse_value(condition);
  return condition;
}

GroupingRule parse_grouping(const std::string& text) {
  constexpr std::string_view regex_characters = "()[]{}^$*+?|\\";
  const std::size_t tilde = text.find('~');
  if (text.find_first_of(regex_characters) < tilde) return {"group", Pattern(text, "--group-by")};
  GroupingRule rule{trimmed(text.substr(0, tilde))};
  if (rule.key.empty()) rule.key = "group";
  if (tilde != std::string::npos) rule.pattern.emplace(text.substr(tilde + 1), "--group-by");
  return rule;
}

}  // namespace analyzer
