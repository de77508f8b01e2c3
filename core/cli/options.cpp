#include "cli/options.hpp"

#include "render/formats.hpp"

namespace analyzer {
namespace {

OptionInfo option(const char* name, const char* value_name, const char* help,
                  Strings aliases = {}) {
  return {name, std::move(aliases), value_name, {}, help};
}

}  // namespace

std::vector<OptionInfo> general_options() {
  return {
      option("plugin", "NAME",
             "Read with this plugin, or with the library at this path. Without it, the format is "
             "detected."),
      option("report", "A,B|all", "The reports to give."),
      option("list-reports", "", "Show the reports on offer."),
      {"format", {}, "FORMAT", names_of(formats()), "classic is the original tool's layout."},
      option(
          "output", "PATH",
          "Write to this file, in the format of its extension. DIR/ gets one file for each report.",
          {"o"}),
      option("where", "CONDITION",
             "Keep the events that match, such as 'group~^Align', status=failed, 'duration>5s' or "
             "time=1m..5m. May be repeated."),
      option("group-by", "KEY|REGEX",
             "Group the tasks by label, resource, an attribute, or what a regular expression "
             "captures of the group's name."),
      option("price", "N",
             "What a core-hour costs. It prices the run, its groups and its findings."),
      option("order-by", "COLUMN[:desc],...", "Sort each table that has the column."),
      option("limit", "N", "Keep the first N rows of each table."),
      option("slots", "N,...", "The numbers of slots that --report=scaling tries."),
      option("fail-on", "warning|critical|N%",
             "Exit 3 on a finding of this severity. In compare, on a new one, or if the run or a "
             "group is N% slower; in fleet, also if a job is."),
      option("cache", "FILE", "For fleet: keep what was read, so as to read only what changes."),
      option("strict", "", "Exit 1 on any warning about an input."),
      option("jobs", "N", "Use this many cores; by default, all.", {"j"}),
      option("plugin-dir", "DIR", "Look for plugins here first. May be repeated."),
      option("in-process", "", "Run plugins without worker processes, for debuggers."),
      option("help", "", "Show this help; with --plugin, that plugin's too.", {"h"}),
      option("version", "", "Show the version."),
  };
}

std::vector<OptionInfo> limit_options() {
  return {
      option("plugin-timeout", "TIME",
             "Stop a plugin after this long on an input, such as 5m; by default, once it has made "
             "no progress for a minute or more."),
      option("max-memory", "SIZE",
             "Stop a plugin that takes more for one input, such as 500M or 4G."),
      option("max-nesting", "N", "Levels of JSON, Java objects or folders; by default 4096."),
      option("max-record", "SIZE", "One line, string or Java stream; by default 256M."),
      option("max-layers", "N", "Archives, or codecs, within each other; by default 8."),
      option("max-members", "N", "The members of an archive; by default 1000000."),
      option("max-unpacked", "SIZE",
             "What a file unpacks to; by default 500 times its size, or 1G."),
      option("max-spool", "SIZE", "A temporary copy of an input; by default 16G."),
  };
}

std::vector<OptionInfo> options_with(const std::optional<PluginInfo>& plugin) {
  std::vector<OptionInfo> options = general_options();
  append_all(options, limit_options());
  if (!plugin) return options;
  for (const OptionInfo& own : plugin->options) {
    std::erase_if(options,
                  [&](const OptionInfo& each) { return contains(spellings_of(own), each.name); });
    options.push_back(own);
  }
  return options;
}

}  // namespace analyzer
