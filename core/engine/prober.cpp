#include "engine/prober.hpp"

#include <fmt/format.h>

#include "input/content.hpp"
#include "input/limits.hpp"
#include "plugin/abi_convert.hpp"

namespace analyzer {

void Prober::ask(Probe probe, const EntryPtr& entry, const std::vector<Spared>& spared,
                 Surest& surest) {
  for_each_plugin(entry->path(), [&](const analyzer_plugin& plugin, analyzer_call& call) {
    const bool is_spared =
        !spared.empty() && std::ranges::count(spared, Spared{call.plugin.path, entry->path()}) > 0;
    if (!(plugin.*probe) || is_spared) return;
    std::int32_t confidence = 0;
    call.invoke(probe == &analyzer_plugin::probe ? Step::glance : Step::work, [&] {
      confidence = (plugin.*probe)(&host_interface(), &call, call.hold(entry));
      return confidence < 0 ? ANALYZER_DEFECT : ANALYZER_OK;
    });
    confidence = std::min<std::int32_t>(confidence, ANALYZER_CONFIDENCE_CERTAIN);
    surest.went_up = surest.went_up || call.went_up;
    if (names_a_limit(thread_error())) surest.passed_limit = thread_error();
    if (confidence == ANALYZER_CONFIDENCE_NONE || confidence < surest.confidence) return;
    if (confidence > surest.confidence) surest.plugins.clear();
    if (std::ranges::count(surest.plugins, &call.plugin) == 0)
      surest.plugins.push_back(&call.plugin);
    surest.confidence = confidence;
  });
}

Prober::Surest Prober::surest_of(const EntryPtr& entry, const std::vector<Spared>& spared) {
  Surest surest;
  ask(&analyzer_plugin::probe, entry, spared, surest);
  if (!entry->is_folder() && surest.confidence <= ANALYZER_CONFIDENCE_RELATED) {
    ask(&analyzer_plugin::probe_further, entry, spared, surest);
  }
  return surest;
}

std::vector<EntryPtr> Prober::entries_not_owned(const PluginInfo& owner, const EntryPtr& folder) {
  std::vector<EntryPtr> entries;
  for_each_plugin(folder->path(), [&](const analyzer_plugin& plugin, analyzer_call& call) {
    if (&call.plugin != &owner || !plugin.owns) return;
    entries = folder->children();
    const analyzer_entry* claimed = call.hold(folder);
    call.invoke(Step::work, [&] {
      std::erase_if(entries, [&](const EntryPtr& each) {
        return plugin.owns(&host_interface(), &call, claimed, call.hold(each)) != 0;
      });
      return ANALYZER_OK;
    });
  });
  return entries;
}

std::string Prober::resolve(const std::string& locator) {
  std::optional<std::string> path;
  for_each_plugin(locator, [&](const analyzer_plugin& plugin, analyzer_call& call) {
    if (path || !plugin.resolve) return;
    call.invoke(Step::glance,
                [&] { return plugin.resolve(&host_interface(), &call, to_abi(locator)); });
    path = call.resolved_path;
  });
  return path.value_or("");
}

std::string describe_tie(const Entry& entry, const std::vector<const PluginInfo*>& tied) {
  Strings flags;
  for (const PluginInfo* plugin : tied) flags.push_back("--plugin=" + plugin->name);
  return fmt::format("{}: {} plugins are equally sure of it; it is {}; choose with {}",
                     shown_path(entry.path()), tied.size(), describe_content(entry),
                     join(flags, " or "));
}

Located locate_units(const analyzer_plugin& plugin, analyzer_call& call,
                     const std::vector<Claim>& claims, bool in_fleet) {
  std::vector<analyzer_claim> given;
  given.reserve(claims.size());
  for (const Claim& claim : claims) {
    const std::uint64_t flags =
        (claim.forced ? ANALYZER_CLAIM_FORCED : 0) | (in_fleet ? ANALYZER_CLAIM_IN_FLEET : 0);
    given.push_back({sizeof(analyzer_claim), call.hold(call.tree.at(claim.address)),
                     to_abi(claim.input), flags});
  }
  call.invoke(Step::work,
              [&] { return plugin.locate(&host_interface(), &call, given.data(), given.size()); });
  return {std::move(call.units), std::move(call.rejected)};
}

}  // namespace analyzer
