#include "prober.hpp"

#include <fmt/format.h>

#include "abi_convert.hpp"
#include "content.hpp"

namespace analyzer {

Prober::Surest Prober::surest_of(const EntryPtr& entry, const std::vector<Spared>& spared) {
  bool went_up = false;
  std::vector<const PluginInfo*> best;
  std::int32_t greatest = ANALYZER_CONFIDENCE_NONE + 1;
  for_each_plugin(entry->path(), [&](const analyzer_plugin& plugin, analyzer_call& call) {
    if (!spared.empty() && std::ranges::count(spared, Spared{call.plugin.path, entry->path()}) > 0)
      return;
    std::int32_t confidence = 0;
    call.invoke(Step::glance, [&] {
      confidence = plugin.probe(&host_interface(), &call, call.hold(entry));
      return confidence < 0 ? ANALYZER_DEFECT : ANALYZER_OK;
    });
    confidence = std::min<std::int32_t>(confidence, ANALYZER_CONFIDENCE_CERTAIN);
    went_up = went_up || call.went_up;
    if (confidence > greatest) best.clear();
    if (confidence >= greatest) best.push_back(&call.plugin);
    greatest = std::max(greatest, confidence);
  });
  return {best, greatest > ANALYZER_CONFIDENCE_RELATED, went_up};
}

std::string describe_tie(const Entry& entry, const std::vector<const PluginInfo*>& tied) {
  Words flags;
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
