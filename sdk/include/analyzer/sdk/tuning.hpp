// A suggestion is a fix as data. A plugin may add suggestions to findings, make them fit together,
// and write them in its system's syntax for `analyzer tune`.
#pragma once

#include <string>
#include <vector>

#include "facts.hpp"

namespace analyzer::sdk {

// One row of the report `tuning`. Write a size as plain bytes, and a time as plain nanoseconds.
struct Suggestion {
  // The name of the group that the setting applies to, or empty for the whole run.
  std::string group{};
  // The setting's name, which is required.
  std::string setting{};
  // The value that the run had, or empty if it is unknown or not set.
  std::string current{};
  // The new value, or empty if the user must choose it.
  std::string suggested{};
  // Why to change it. In `Case::suggest()`, it defaults to the finding's title and message.
  std::string reason{};
  // How many tasks the suggestion rests on. It defaults to those of the finding or of the run.
  std::int64_t samples = 0;
  // How many runs with the latest run's settings leave this setting alone. The host sets it.
  std::int64_t dissenting_runs = 0;
  // In `write_settings`: the group's attribute "request_details". The host sets it.
  std::string group_details{};
};

// A list of suggestions.
using Suggestions = std::vector<Suggestion>;

namespace detail {

inline Suggestions from_abi(analyzer_suggestions given) {
  Suggestions all;
  const auto text = [](analyzer_text each) { return std::string(from_abi(each)); };
  for (std::size_t i = 0; i < given.count; ++i) {
    const analyzer_suggestion& each = element_of(given.items, i);
    all.push_back({text(each.group), text(each.setting), text(each.current), text(each.suggested),
                   text(each.reason), each.samples, each.dissenting_runs});
    if (each.size > offsetof(analyzer_suggestion, group_details))
      all.back().group_details = text(each.group_details);
  }
  return all;
}

inline std::vector<std::string_view> from_abi(analyzer_texts given) {
  std::vector<std::string_view> all;
  for (std::size_t i = 0; i < given.count; ++i) all.push_back(from_abi(given.items[i]));
  return all;
}

inline analyzer_suggestion to_abi(const Suggestion& each) {
  return {
      sizeof(analyzer_suggestion), to_abi(each.group),  to_abi(each.setting), to_abi(each.current),
      to_abi(each.suggested),      to_abi(each.reason), each.samples,         each.dissenting_runs};
}

}  // namespace detail

// The argument of `Plugin::tune` and `Plugin::write_settings`.
struct Tuning {
  // Wraps the C interface's struct. The SDK calls this.
  explicit Tuning(const analyzer_tuning& given)
      : suggestions(detail::from_abi(given.suggestions)),
        run_count(given.run_count),
        settings(given.settings),
        run_attributes(given.run_attributes),
        summary(detail::from_abi(given.summary)),
        other_causes(detail::from_abi(given.other_causes)),
        outdated_run_count(given.outdated_run_count),
        outdated(detail::from_abi(given.outdated)) {}

  // The host's suggestions and the plugin's. In `write_settings`, a request that stays as it is for
  // lack of a measurement is listed too, with no samples.
  Suggestions suggestions;
  // How many runs are tuned together. If there are several, each has been through `tune` alone.
  std::size_t run_count;
  // What `parse` passed to `Run::set_setting()` for the latest run.
  Facts settings;
  // What `parse` passed to `Run::set_attribute()` for the latest run.
  Facts run_attributes;
  // In `write_settings`: paragraphs that say what the settings save, to write above them.
  std::vector<std::string_view> summary;
  // In `write_settings`: paragraphs about the problems that remain, to write below the settings.
  std::vector<std::string_view> other_causes;
  // In `tune`: how many earlier runs had other values of the suggested settings.
  std::size_t outdated_run_count;
  // In `tune`: what those runs suggested, which is not in `suggestions`.
  Suggestions outdated;
};

// Breaks a paragraph at spaces into lines of about 100 bytes, and starts each with `marker`.
inline std::string as_comment(std::string_view paragraph, std::string_view marker = "# ") {
  constexpr std::size_t line_bytes = 100;
  const std::size_t room = line_bytes - std::min(marker.size(), line_bytes / 2);
  std::string lines;
  while (!paragraph.empty()) {
    std::size_t end = paragraph.size() <= room ? paragraph.size() : paragraph.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(paragraph.find(' '), paragraph.size());
    end = std::min(end, paragraph.substr(0, end).find_first_of("\r\n"));
    lines.append(marker).append(paragraph.substr(0, end)).append("\n");
    paragraph.remove_prefix(std::min(end + 1, paragraph.size()));
  }
  return lines;
}

// Writes each paragraph with as_comment(), after an empty line.
inline std::string as_comments(const std::vector<std::string_view>& paragraphs,
                               std::string_view marker = "# ") {
  std::string text;
  for (const std::string_view each : paragraphs) text += "\n" + as_comment(each, marker);
  return text;
}

// Puts a text that has no control characters in double quotes, as JSON, YAML, TOML and Python do.
inline std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char each : text) {
    if (each == '"' || each == '\\') quoted += '\\';
    quoted += each;
  }
  return quoted + '"';
}

}  // namespace analyzer::sdk
