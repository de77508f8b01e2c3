#include "draft/draft.hpp"

#include <fmt/format.h>

#include "base/secrets.hpp"
#include "base/unicode.hpp"
#include "draft/guesses.hpp"

namespace analyzer {
namespace {

constexpr std::string_view key_order[] = {"name", "group",    "resource", "start",
                                          "end",  "duration", "status",   "reason"};

// A heading comes from the input, so it must not be able to end the string.
std::string toml_text(std::string_view text) {
  const bool has_lines = sdk::contains(text, "\n");
  std::string escaped;
  for (const char each : text) {
    if ((each >= 0 && each < ' ' && each != '\n') || each == '\x7f') {
      escaped += fmt::format("\\u{:04x}", static_cast<int>(each));
    } else {
      escaped += each == '"' || each == '\\' ? std::string{'\\', each} : std::string(1, each);
    }
  }
  if (has_lines) return R"(""")" + escaped + R"(""")";
  // SQL's double quotes are easier to read in TOML's single ones.
  const bool can_be_literal = !sdk::contains(text, "'") && printable(text) == text;
  return escaped != text && can_be_literal ? fmt::format("'{}'", text) : '"' + escaped + '"';
}

std::string toml_list(const Strings& texts) {
  Strings quoted;
  for (const std::string& each : texts) quoted.push_back(toml_text(each));
  return "[" + join(quoted) + "]";
}

bool has_key(const Guesses& guesses, std::string_view key) {
  return std::ranges::count(guesses.fields, key, &Guess::key) > 0;
}

std::string input_table(const TableSample& sample, const Guesses& guesses) {
  Strings required, optional;
  for (const Guess& each : guesses.fields) {
    // In JSON, a record may leave out any field.
    const bool is_optional =
        each.table != "task" || sdk::contains(each.heading, "|") ||
        (sample.is_json && each.key != "group" && each.key != "start" && each.key != "duration");
    if (!contains(required, each.heading) && !contains(optional, each.heading))
      (is_optional ? optional : required).push_back(each.heading);
    append_missing(required, each.more_headings);
  }
  if (required.empty()) required.push_back(sample.columns.front().heading);
  std::string text = fmt::format("[input]\nformat = \"{}\"\n", sample.is_json ? "json" : "table");
  if (!sample.records_path.empty()) text += "records = " + toml_text(sample.records_path) + "\n";
  text +=
      "# analyzer recognises a file by these columns.\nhas_columns = " + toml_list(required) + "\n";
  if (!optional.empty()) text += "optional_columns = " + toml_list(optional) + "\n";
  if (const auto has_day_first = guesses.notation.has_day_first)
    text += fmt::format("date_order = \"{}\"\n", *has_day_first ? "dmy" : "mdy");
  if (guesses.notation.has_decimal_comma == true) text += "decimal_mark = \"comma\"\n";
  return text;
}

std::string what_is_left(const TableSample& sample, const Guesses& guesses, bool has_time) {
  std::string text;
  const auto add = [&](const std::string& paragraph) { text += wrap(printable(paragraph), 80); };
  Strings unused;
  for (const SampleColumn& each : sample.columns) {
    const auto reads_it = [&](const Guess& guess) {
      return guess.heading == each.heading || contains(guess.more_headings, each.heading);
    };
    if (std::ranges::none_of(guesses.fields, reads_it) && !each.heading.empty())
      unused.push_back(each.heading);
  }
  if (!unused.empty()) add("These columns are not used: " + masked(join(unused)) + ".");
  for (const std::string& problem : guesses.problems) add(masked(problem));
  if (!has_time)
    add("No column looks like a duration, or like a start and an end. Set task.duration.");
  if (!has_key(guesses, "group"))
    add("No column looks like a step. Set task.group to what makes tasks alike.");
  if (const auto& doubt = guesses.ambiguity) {
    add(fmt::format(
        "The sample does not show how to read '{}'. Under [input], add {}.", doubt->text,
        doubt->is_date ? R"(date_order = "dmy" if the day comes first, or else "mdy")"
                       : R"(decimal_mark = "comma" if that is a decimal comma, or else "point")"));
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

Draft draft_mapping(const std::string& name, const TableSample& sample) {
  Guesses guesses = guess_fields(sample);
  std::ranges::stable_sort(guesses.fields, {}, [](const Guess& each) {
    return std::ranges::find(key_order, each.key) - std::begin(key_order);
  });
  const bool has_time =
      has_key(guesses, "duration") || (has_key(guesses, "start") && has_key(guesses, "end"));
  Draft draft{fmt::format(
      "name = \"{0}\"\nsummary = \"The log of {0}\"\n\n{1}\n"
      "# Each value is an expression in SQLite's SQL, over the columns of one row.\n[task]\n{2}",
      name, input_table(sample, guesses), has_time ? "" : "duration = \"NULL\"\n")};
  for (std::string table = "task"; const Guess& each : guesses.fields) {
    if (std::exchange(table, each.table) != each.table) draft.mapping += "\n[" + each.table + "]\n";
    draft.mapping += each.key + " = " + toml_text(each.sql) + "\n";
    draft.guesses += printable(masked(fmt::format("  {:17} {}{}{}", each.key, each.heading,
                                                  each.remark.empty() ? "" : ": ", each.remark))) +
                     "\n";
  }
  draft.guesses += what_is_left(sample, guesses, has_time);
  return draft;
}

}  // namespace analyzer
