// A plugin's descriptor as plain data, for the main process, which never loads a plugin.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/activity.hpp"
#include "base/strings.hpp"
#include "input/entry.hpp"

namespace analyzer {

constexpr const char* descriptor_symbol = "analyzer_plugin_descriptor";

// Returns whether a plugin's file is a mapping, as opposed to a shared library.
inline bool is_mapping_file(std::string_view path) { return path.ends_with(".toml"); }
// The problem of a TOML file that has another purpose. A folder of plugins may hold such files.
constexpr const char* not_a_mapping = "it is no mapping: it has neither [input] nor [task]";

struct OptionInfo {
  std::string name;
  Strings aliases;
  std::string value_name;  // empty for a switch
  Strings choices;
  std::string help;
  bool implies_classic = false;
  bool names_input = false;
  bool output_path = false;
  bool ignored = false;
  bool own_output_only = false;
};

// Returns the option's name, followed by its aliases.
inline Strings spellings_of(const OptionInfo& option) {
  Strings spellings = option.aliases;
  spellings.insert(spellings.begin(), option.name);
  return spellings;
}

struct ReportInfo {
  std::string name;
  std::string title;
  bool has_classic = false;
};

struct PluginInfo {
  std::string path;
  std::string problem;  // why it cannot be used; empty if it can
  std::string name;
  std::string version;
  std::string vendor;
  std::string summary;
  std::string usage;
  bool has_classic = false;
  bool has_locate = false;
  bool has_tune = false;
  bool has_write_settings = false;
  std::vector<OptionInfo> options;
  std::vector<ReportInfo> reports;
  std::string completed_by;

  PluginRef ref() const { return {name, path}; }
};

// One unit of work: the entries that one call of a plugin's `parse` gets.
struct Unit {
  std::string plugin;  // empty for a saved result
  std::vector<Address> entries;
  std::string path;  // the path of the first entry

  bool is_saved() const { return plugin.empty(); }
};

// Returns the reason to show for a report that the plugin neither built nor explained.
inline std::string not_given(const PluginInfo& plugin) {
  return "the plugin " + plugin.name + " does not give it";
}

// The plugin's options that the user gave, by their main names. A switch has an empty value.
using OptionValues = std::map<std::string, std::string>;

// Returns the first given option that has this property, or null.
inline const OptionInfo* option_given(const std::optional<PluginInfo>& plugin,
                                      const OptionValues& given, bool OptionInfo::*property) {
  if (!plugin) return nullptr;
  for (const OptionInfo& option : plugin->options) {
    if (option.*property && given.contains(option.name)) return &option;
  }
  return nullptr;
}

}  // namespace analyzer
