// Writes the suggestions as a properties file for spark-submit.
#include <utility>

#include <fmt/format.h>

#include "spark/tuning/configuration.hpp"
#include "spark/tuning/tune.hpp"

namespace spark {
namespace {

using analyzer::sdk::as_comment;
using analyzer::sdk::as_comments;

// --properties-file alone makes Spark ignore the site's spark-defaults.conf. Spark 4.0 added
// --load-spark-defaults, but at first it lost the driver's memory.
std::string how_to_use(const Configuration& config) {
  if (config.platform() == Platform::databricks)
    return as_comment("Add the lines that are not comments to the cluster's Spark config.");
  const std::string_view commands =
      config.version() >= Version(4, 1)
          ? "#   spark-submit --load-spark-defaults --properties-file tuned.conf ...\n"
          : "#   { cat \"${SPARK_CONF_DIR:-$SPARK_HOME/conf}/spark-defaults.conf\"; echo; cat "
            "tuned.conf; } \\\n"
            "#     > merged.conf\n"
            "#   spark-submit --properties-file merged.conf ...\n";
  return fmt::format(
      "{}{}{}",
      as_comment(
          "Save this as tuned.conf. To keep your site's spark-defaults.conf, pass it like this:"),
      commands,
      as_comment(
          "If the job has a properties file already, even a tuned one, add these lines to its "
          "end instead. A value from --conf, from a flag such as --executor-memory or from "
          "the program wins over any file, so change it there."));
}

// A saved result may have been edited, so only a known name and a number make a line.
std::string entry_of(const Configuration& config, const Suggestion& each,
                     std::string_view reason_above) {
  const Setting* setting = setting_named(each.setting);
  const auto value = setting ? setting->read_plain(each.suggested) : std::nullopt;
  if (!value) return as_comment(fmt::format("{}: {}", each.setting, each.reason));
  std::string comment =
      each.reason == reason_above ? "This belongs to the change above." : each.reason;
  if (const auto current = setting->read_plain(each.current); current && current != value)
    comment += fmt::format(" This setting was {}.", setting->spelled(*current));
  if (config.session_value(setting->name))
    comment += " The program sets this itself, so make the change in its code.";
  return fmt::format("{}{} {}\n", as_comment(comment), setting->name,
                     config.spelled(*setting, *value));
}

}  // namespace

std::string write_properties(const analyzer::sdk::Tuning& tuning) {
  const Configuration config(tuning.settings, tuning.run_attributes);
  const bool has_lines = std::ranges::any_of(
      tuning.suggestions, [](const Suggestion& each) { return !each.suggested.empty(); });
  std::string text = has_lines ? how_to_use(config) + as_comments(tuning.summary)
                               : as_comments(tuning.summary).substr(1);
  std::string_view reason_above;
  for (const Suggestion& each : tuning.suggestions)
    text += "\n" + entry_of(config, each, std::exchange(reason_above, each.reason));
  if (!config.is_local() && !config.run_has("has_heap_peaks") &&
      config.version() >= Version(3, 0)) {
    text +=
        as_comments({"The log has no peaks of the executors' memory, so unused memory cannot be "
                     "found. To record them, set spark.executor.metrics.pollingInterval=1s."});
  }
  return text + as_comments(tuning.other_causes);
}

}  // namespace spark
