#include "tuning/plain_settings.hpp"

#include <map>

#include <analyzer/sdk/tuning.hpp>
#include <fmt/format.h>

#include "tuning/merge.hpp"
#include "tuning/right_sizing.hpp"

namespace analyzer {

std::string plain_settings_file(const Suggestions& suggestions, const Strings& summary,
                                const Strings& causes) {
  std::map<std::string, std::string> lines_by_group;
  for (const Suggestion& each : suggestions) {
    if (each.samples == 0) continue;
    std::string& lines = lines_by_group[each.group] += sdk::as_comment(each.reason);
    if (each.suggested.empty()) continue;
    lines += fmt::format(
        "{} = {}\n", is_request(each.setting) ? each.setting : sdk::in_quotes(each.setting),
        number_in(each.suggested) ? each.suggested : sdk::in_quotes(each.suggested));
  }
  std::string text = sdk::as_comment(
      "The plugin has no syntax for settings, so this file is TOML. Sizes are in bytes, and times "
      "in nanoseconds.");
  text += sdk::as_comments({summary.begin(), summary.end()});
  for (const auto& [group, lines] : lines_by_group)
    text += (group.empty() ? "\n" : "\n[" + sdk::in_quotes(group) + "]\n") + lines;
  return text + sdk::as_comments({causes.begin(), causes.end()});
}

}  // namespace analyzer
