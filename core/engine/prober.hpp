#pragma once

#include <vector>

#include "plugin/call.hpp"
#include "plugin/library.hpp"

namespace analyzer {

// Asks several plugins about the same entries, in a worker.
class Prober {
 public:
  Prober(const std::vector<const Library*>& libraries, const OptionValues& options, InputTree& tree,
         Activity& activity)
      : libraries_(libraries), options_(options), tree_(tree), activity_(activity) {}

  // Runs `callback` for each plugin, and lets the parent know whose code it is, in case of a fault.
  template <class Callback>
  void for_each_plugin(const std::string& path, Callback callback) {
    activity_.entry[path.copy(activity_.entry.data(), activity_.entry.size() - 1)] = 0;
    for (std::size_t index = 0; index < libraries_.size(); ++index) {
      analyzer_call call{libraries_[index]->info(), options_, tree_, activity_};
      activity_.library = static_cast<int>(index);
      callback(libraries_[index]->descriptor(), call);
    }
    activity_.library = -1;
  }

  struct Surest {
    std::vector<const PluginInfo*> plugins;  // none if no plugin knows the entry at all
    std::int32_t confidence = ANALYZER_CONFIDENCE_NONE;
    bool went_up = false;      // some plugin looked at the folder above
    std::string passed_limit;  // the message, if one kept a plugin from reading
  };
  Surest surest_of(const EntryPtr& entry, const std::vector<Spared>& spared);

  // Of a folder that the plugin has claimed.
  std::vector<EntryPtr> entries_not_owned(const PluginInfo& owner, const EntryPtr& folder);
  // The path that an INPUT such as "file:jobstore" stands for, or empty.
  std::string resolve(const std::string& locator);

 private:
  using Probe = decltype(&analyzer_plugin::probe);
  void ask(Probe probe, const EntryPtr& entry, const std::vector<Spared>& spared, Surest& surest);

  const std::vector<const Library*>& libraries_;
  const OptionValues& options_;
  InputTree& tree_;
  Activity& activity_;
};

std::string describe_tie(const Entry& entry, const std::vector<const PluginInfo*>& tied);

// Whether a walk passes it over. A zip from macOS repeats its folders under __MACOSX, with nothing
// but dot files in them.
inline bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name == "__MACOSX";
}

// Runs the plugin's `locate` in this call.
Located locate_units(const analyzer_plugin& plugin, analyzer_call& call,
                     const std::vector<Claim>& claims, bool in_fleet);

}  // namespace analyzer
