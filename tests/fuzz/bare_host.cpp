#include "fuzz/bare_host.hpp"

#include <filesystem>

#include "plugin/abi_convert.hpp"
#include "plugin/call.hpp"

namespace fuzz {
namespace {

using namespace analyzer;

Activity unwatched_activity;

const Library& library_of(const std::string& plugin) {
  static std::map<std::string, Library> loaded;
  const auto found = loaded.find(plugin);
  if (found != loaded.end()) return found->second;
  return loaded.try_emplace(plugin, plugin_file(plugin), unwatched_activity).first->second;
}

class BareHost {
 public:
  BareHost(const std::string& plugin, const Files& files)
      : library_(library_of(plugin)), tree_(entries_of(files)), top_(tree_.at({"in"})) {}

  const PluginInfo& plugin() const { return library_.info(); }
  const EntryPtr& top() const { return top_; }

  // Returns the outermost entries that the plugin recognises.
  std::vector<EntryPtr> claims_in(const EntryPtr& entry) {
    analyzer_call call{plugin(), options_, tree_, unwatched_activity};
    std::int32_t confidence = 0;
    call.invoke(Step::quick_call, [&] {
      confidence = library_.descriptor().probe(&host_interface(), &call, call.hold(entry));
      return confidence < 0 ? ANALYZER_DEFECT : ANALYZER_OK;
    });
    if (confidence > ANALYZER_CONFIDENCE_RELATED) return {entry};
    std::vector<EntryPtr> claims;
    for (const EntryPtr& child : entry->children()) append_all(claims, claims_in(child));
    return claims;
  }

  std::vector<Unit> locate(const std::vector<EntryPtr>& entries, bool forced,
                           const ParseNeeds& needs) {
    analyzer_call call{plugin(), options_, tree_, unwatched_activity, needs};
    std::vector<analyzer_claim> claims;
    for (const EntryPtr& entry : entries) {
      if (!plugin().has_locate) call.units.push_back({plugin().name, {entry->address()}});
      claims.push_back({sizeof(analyzer_claim), call.hold(entry), to_abi(top_->path()),
                        forced ? std::uint64_t{ANALYZER_CLAIM_FORCED} : 0});
    }
    if (!plugin().has_locate) return call.units;
    call.invoke(Step::long_call, [&] {
      return library_.descriptor().locate(&host_interface(), &call, claims.data(), claims.size());
    });
    return call.units;
  }

  void parse(const Unit& unit, const ParseNeeds& needs) {
    analyzer_call call{plugin(), options_, tree_, unwatched_activity, needs, 1};
    parse_entries(library_, call, unit.entries);
  }

 private:
  const Library& library_;
  const OptionValues options_;
  InputTree tree_;
  const EntryPtr top_;
};

}  // namespace

std::string plugin_file(const std::string& plugin) {
  const std::string stem = BUILD_DIR "/lib/analyzer/plugins/" + plugin;
  return stem + (std::filesystem::exists(stem + ".so") ? ".so" : ".toml");
}

bool is_recognised_by(const std::string& plugin, const Files& files) {
  BareHost host(plugin, files);
  return !host.claims_in(host.top()).empty();
}

void parse_with(const std::string& plugin, const Files& files, std::size_t way) {
  BareHost host(plugin, files);
  const std::vector<ReportInfo>& reports = host.plugin().reports;
  ParseNeeds needs{.events = true, .event_details = true};
  if (way % 4 == 0 && !reports.empty()) needs.reports = {reports[way / 4 % reports.size()].name};
  try {
    // A probe reads a small file just as the parser does, so it is seldom worth its time.
    const bool probes = host.top()->is_folder() || way % 7 == 0;
    std::vector<EntryPtr> claims = probes ? host.claims_in(host.top()) : std::vector{host.top()};
    // As with --plugin=NAME, the plugin also gets an input that it does not recognise.
    const bool forced = claims.empty();
    if (forced) claims = {host.top()};
    for (const Unit& unit : host.locate(claims, forced, needs)) host.parse(unit, needs);
  } catch (const std::runtime_error&) {
    return;  // the input cannot be read
  }
}

}  // namespace fuzz
