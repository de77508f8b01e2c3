#include "engine/prober.hpp"

#include "input/limits.hpp"
#include "plugin/abi_convert.hpp"

namespace analyzer {

void Prober::for_each_plugin(const std::string& path,
                             const std::function<void(const Library&, analyzer_call&)>& callback) {
  Activity& activity = context_.activity;
  activity.path[path.copy(activity.path.data(), activity.path.size() - 1)] = 0;
  for (std::size_t index = 0; index < job_.plugins.size(); ++index) {
    const Library& library = context_.use_plugin(job_.plugins, index);
    analyzer_call call{library.info(), job_.options, context_.tree, activity};
    callback(library, call);
  }
  activity.plugin_index = -1;
}

void Prober::probe(decltype(&analyzer_plugin::probe) function, const EntryPtr& entry,
                   BestMatch& best) {
  for_each_plugin(entry->path(), [&](const Library& library, analyzer_call& call) {
    const auto probe = library.descriptor().*function;
    const bool is_excluded =
        !job_.exclusions.empty() &&
        std::ranges::count(job_.exclusions, Exclusion{call.plugin.name, entry->path()}) > 0;
    if (!probe || is_excluded) return;
    std::int32_t confidence = 0;
    call.invoke(function == &analyzer_plugin::probe ? Step::quick_call : Step::long_call, [&] {
      confidence = probe(&host_interface(), &call, call.hold(entry));
      return confidence < 0 ? ANALYZER_DEFECT : ANALYZER_OK;
    });
    confidence = std::min<std::int32_t>(confidence, ANALYZER_CONFIDENCE_CERTAIN);
    best.looked_at_parent = best.looked_at_parent || call.looked_at_parent;
    if (is_limit_message(thread_error())) best.exceeded_limit = thread_error();
    if (confidence == ANALYZER_CONFIDENCE_NONE || confidence < best.confidence) return;
    if (confidence > best.confidence) best.plugins.clear();
    if (std::ranges::count(best.plugins, &call.plugin) == 0) best.plugins.push_back(&call.plugin);
    best.confidence = confidence;
  });
}

BestMatch Prober::best_match(const EntryPtr& entry) {
  BestMatch best;
  probe(&analyzer_plugin::probe, entry, best);
  if (!entry->is_folder() && best.confidence <= ANALYZER_CONFIDENCE_RELATED) {
    probe(&analyzer_plugin::probe_further, entry, best);
  }
  return best;
}

std::vector<EntryPtr> Prober::entries_not_owned(const PluginInfo& owner, const EntryPtr& folder) {
  std::vector<EntryPtr> entries;
  for_each_plugin(folder->path(), [&](const Library& library, analyzer_call& call) {
    const auto owns = library.descriptor().owns;
    if (&call.plugin != &owner || !owns) return;
    entries = folder->children();
    const analyzer_entry* claimed = call.hold(folder);
    call.invoke(Step::long_call, [&] {
      std::erase_if(entries, [&](const EntryPtr& each) {
        return owns(&host_interface(), &call, claimed, call.hold(each)) != 0;
      });
      return ANALYZER_OK;
    });
  });
  return entries;
}

std::string Prober::resolve(const std::string& locator) {
  std::optional<std::string> path;
  for_each_plugin(locator, [&](const Library& library, analyzer_call& call) {
    const auto resolve = library.descriptor().resolve;
    if (path || !resolve) return;
    call.invoke(Step::quick_call,
                [&] { return resolve(&host_interface(), &call, to_abi(locator)); });
    path = call.resolved_path;
  });
  return path.value_or("");
}

}  // namespace analyzer
