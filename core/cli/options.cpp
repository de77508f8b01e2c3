#include "cli/options.hpp"

#include "render/formats.hpp"

namespace analyzer {
namespace {

OptionInfo option(const char* name, const char* value_name, const char* help,
                  Strings aliases = {}) {
  return {name, std::move(aliases), value_name, {}, help};
}

// The options that choose what is analysed and what the result holds.
std::vector<OptionInfo> result_options() {
  return {
      option("plugin", "NAME",
             "Read the input with this plugin, or with the library at this path. A plugin's own "
             "options need it."),
      option("report", "A,B|all",
             "Show these reports in place of the summary. `analyzer help reports` lists them."),
      option("list-reports", "",
             "List the reports of the named plugin, of the INPUT's format, or of all plugins."),
      {"format",
       {},
       "FORMAT",
       names_of(formats()),
       "The form of the output; classic is the original tool's layout."},
      option("output", "PATH",
             "Write to this file, in the format of its extension. A folder, written as DIR/, gets "
             "one file for each report.",
             {"o"}),
      option("where", "CONDITION",
             "Analyse only the tasks and other events that match, such as `status=failed`, "
             "`host=node7`, `'group~^Align'`, `'duration>5s'` or `time=1m..5m`. Any column of the "
             "report `events` can be tested. If you repeat the option, all conditions must hold."),
      option("group-by", "KEY|REGEX",
             "Put the tasks into other groups: by `label`, by `resource`, by an attribute, or by "
             "what a regular expression captures of the group's name."),
      option(
          "price", "N",
          "What one core costs for an hour, in any currency. The run, its groups and its findings "
          "then get a price. Memory, accelerators and the driver have no price of their own."),
      option("watch", "",
             "Follow a running job until it ends. The screen shows its progress, its running tasks "
             "and the findings so far. With -o, the file is rewritten instead."),
      option("so-far", "",
             "Read a running job's log once, as --watch does, so that its missing end is not taken "
             "for damage."),
      option("order-by", "COLUMN[:desc],...",
             "Sort each table that has this column. Give the heading that you see, such as `'core "
             "time'`, or the column's name, such as `core_ns`. Empty cells come last, and each run "
             "is sorted by itself."),
      option("limit", "N", "Keep the first N rows of each table, and of each list in the summary."),
      option("slots", "N,...", "The numbers of slots that --report=scaling tries."),
      option("fail-on", "warning|critical|N%",
             "Exit with code 3 if there is a finding of this severity or worse; in `compare`, only "
             "a new or worse finding counts. With a percentage, `compare` fails if the run or a "
             "group got that much slower, or if only NEW failed or is incomplete, and `fleet` "
             "fails if a job got that much slower. Write `10%,warning` for both."),
  };
}

// The options that control how the program runs.
std::vector<OptionInfo> running_options() {
  return {
      option("cache", "FILE",
             "Keep the summaries of a fleet's runs in this file, so that the next pass reads only "
             "the logs that are new or changed."),
      option(
          "strict", "",
          "Exit with code 1 if there is any warning about an input. The result is still written."),
      option("jobs", "N",
             "Use this many cores. The default is all of them. A larger number helps with many "
             "small files on a network disk.",
             {"j"}),
      option("plugin-dir", "DIR", "Look for plugins in this folder first. You can repeat it."),
      option("from", "SAMPLE", "In `plugins new`: draft a mapping from this table or JSON log."),
      option("in-process", "",
             "Run plugins in the main process, so that a debugger sees them. A plugin's crash then "
             "ends the program."),
      option("help", "", "Show the command's help or, with --plugin, that plugin's.", {"h"}),
      option("version", "", "Show the version."),
  };
}

}  // namespace

std::vector<OptionInfo> general_options() {
  std::vector<OptionInfo> all = result_options();
  append_all(all, running_options());
  return all;
}

std::vector<OptionInfo> limit_options() {
  return {
      option("plugin-timeout", "TIME",
             "Stop a plugin that takes longer than this on one input, such as 30s or 5m. By "
             "default it is stopped once it has made no progress for a minute or more."),
      option("max-memory", "SIZE",
             "Stop a plugin that needs more memory than this for one input. There is no limit by "
             "default."),
      option("max-nesting", "N",
             "How deeply JSON values, Java objects or folders may be nested. The default is 4096, "
             "and the maximum 10000."),
      option("max-record", "SIZE",
             "The size of one line, string or Java stream. The default is 256M, and the maximum "
             "2047M."),
      option("max-layers", "N",
             "How many archives, or layers of compression, may lie within each other. The default "
             "is 8, and the maximum 1000."),
      option("max-members", "N",
             "How many members an archive may have, including those of the archives in it. The "
             "default is 1000000."),
      option("max-unpacked", "SIZE",
             "The size that one compressed file or archive may unpack to. The default is 500 times "
             "its size, and at least 1G."),
      option("max-spool", "SIZE",
             "The size of the temporary copy of a pipe, an archive or a saved database. The "
             "default is 16G."),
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
