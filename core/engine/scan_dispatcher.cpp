#include "engine/scan_dispatcher.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "engine/culprit.hpp"

namespace analyzer {
namespace {

constexpr std::size_t most_in_a_request = 32;
// A plugin that has claimed nothing is left out after this many, as each fault takes a new worker,
// and each timeout the whole time limit.
constexpr std::int64_t most_faults = 10;
constexpr std::int64_t most_timeouts = 3;
// Each has its archive unpacked again.
constexpr std::size_t most_spared_members = 20;

std::string key_of_sight(const std::string& path, bool is_named) {
  return (is_named ? "named " : "found ") + path;
}

Strings paths_behind(const std::string& path, const Sight& sight) {
  if (!sight.resolved_path.empty()) return {sight.resolved_path, path};
  if (!sight.needs_neighbours) return {path};
  const std::string folder = std::filesystem::path(path).parent_path();
  return {path, folder.empty() ? "." : folder};
}

}  // namespace

Looker::Looker(WorkerPool& pool, const std::vector<PluginInfo>& plugins, LookRequest request,
               SightCache* cache)
    : pool_(pool), plugins_(plugins), request_(std::move(request)), cache_(cache) {
  for (const PluginInfo& plugin : plugins) request_.libraries.push_back(plugin.path);
}

std::vector<Sight> Looker::look_at(std::span<const std::string> paths, bool are_named) {
  request_.are_named = are_named;
  std::vector<Sight> sights(paths.size());
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (auto known = cache_ ? cache_->find_sight(key_of_sight(paths[i], are_named), {paths[i]})
                            : std::nullopt) {
      sights[i] = std::move(*known);
      note_claims(sights[i]);
    } else {
      unknown.push_back(i);
    }
  }
  for (std::span<const std::size_t> waiting = unknown; !waiting.empty();) {
    look_at_next(paths, waiting, sights);
  }
  return sights;
}

// Answers are taken in the order of the paths, so that the number of workers decides nothing.
void Looker::look_at_next(std::span<const std::string> paths, std::span<const std::size_t>& waiting,
                          std::vector<Sight>& sights) {
  const std::size_t per_request =
      std::clamp<std::size_t>(waiting.size() / 8 / pool_.cores(), 1, most_in_a_request);
  std::vector<LookRequest> requests;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    if (i % per_request == 0) requests.push_back(request_);
    requests.back().paths.push_back(paths[waiting[i]]);
  }
  auto answers = pool_.ask_all(requests, WorkerPool::Until::first_fault);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    auto* seen = std::get_if<Sights>(&answers[i]);
    for (std::size_t at = 0; at < requests[i].paths.size(); ++at) {
      if (request_.libraries != requests[i].libraries) return;
      const std::string& path = requests[i].paths[at];
      Sight& sight = sights[waiting.front()];
      waiting = waiting.subspan(1);
      sight =
          seen ? std::move(seen->of_paths[at])
               : look_with_care(path, per_request == 1 ? std::optional(answers[i]) : std::nullopt);
      note_claims(sight);
      if (cache_ && seen && seen->lasting && request_.libraries.size() == plugins_.size()) {
        cache_->keep_sight(key_of_sight(path, request_.are_named), paths_behind(path, sight),
                           sight);
      }
    }
  }
}

Sight Looker::look_with_care(const std::string& path, std::optional<Answer<Sights>> answer) {
  LookRequest request = request_;
  request.paths = {path};
  std::vector<Failure> faults;
  Sight sight;
  for (;; answer.reset()) {
    if (!answer) answer = pool_.ask(request);
    if (auto* seen = std::get_if<Sights>(&*answer)) {
      sight = std::move(seen->of_paths.front());
      break;
    }
    const Failure failure = with_culprit(pool_, request, std::get<Failure>(*answer));
    if (failure.usage) throw UsageError(failure.message);
    if (failure.library.empty()) {
      sight.skipped.push_back({path, Skipped::error, failure.message, "", failure.fault});
      break;
    }
    faults.push_back(failure);
    // In an archive, it goes on with the other members.
    const Spared spared{failure.library, failure.entry};
    if (failure.entry.size() > path.size() && request.spared.size() < most_spared_members &&
        std::ranges::count(request.spared, spared) == 0) {
      request.spared.push_back(spared);
    } else {
      std::erase(request.libraries, failure.library);
    }
  }
  note_claims(sight);
  for (const Failure& failure : faults) {
    count_fault(failure.entry.size() > path.size() ? failure.entry : path, failure, sight);
  }
  return sight;
}

void Looker::count_fault(const std::string& path, const Failure& failure, Sight& sight) {
  const std::string& name = std::ranges::find(plugins_, failure.library, &PluginInfo::path)->name;
  const auto add_error = [&](const std::string& deed) {
    sight.skipped.push_back(
        {path, Skipped::plugin_fault, "the plugin " + name + " " + deed, name, failure.fault});
  };
  FaultyPlugin& plugin =
      faulty_.try_emplace(failure.library, FaultyPlugin{failure.library, failure.message})
          .first->second;
  // What no other plugin takes may well be this one's.
  const bool is_lost = std::erase_if(sight.skipped, [&](const Skipped& each) {
                         return each.path == path && each.kind == Skipped::stray;
                       }) > 0;
  if (is_lost || !sight.skipped.empty()) {
    add_error(failure.message);
  } else if (plugin.first_harmless.empty()) {
    plugin.first_harmless = failure.message;
  }

  ++plugin.faults;
  plugin.timeouts += failure.timed_out ? 1 : 0;
  const bool fails_always = plugin.faults >= most_faults || plugin.timeouts >= most_timeouts;
  if (!fails_always || have_claimed_.contains(failure.library)) return;
  if (std::erase(request_.libraries, failure.library) == 0) return;
  add_error(fmt::format(
      "is left out from here on: it {}, has now failed {} times, and has claimed nothing",
      failure.message, plugin.faults));
}

void Looker::note_claims(const Sight& sight) {
  for (const Claim& claim : sight.claims) have_claimed_.insert(claim.library);
  for (const Unit& unit : sight.units) have_claimed_.insert(unit.library);
}

std::vector<FaultyPlugin> Looker::faulty_plugins() const {
  std::vector<FaultyPlugin> plugins;
  for (const auto& [library, plugin] : faulty_) {
    plugins.emplace_back(plugin).has_claimed = have_claimed_.contains(library);
  }
  return plugins;
}

}  // namespace analyzer
