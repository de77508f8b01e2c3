#include "looker.hpp"

#include <filesystem>

#include <fmt/format.h>

namespace analyzer::fleet {
namespace {

constexpr std::size_t most_in_a_request = 32;
// Each takes a new worker, or the whole time limit.
constexpr std::int64_t most_faults_without_a_claim = 10;
// Each has its archive unpacked again.
constexpr std::size_t most_spared_members = 20;

std::string key_of_sight(const std::string& path, bool is_named) {
  return (is_named ? "named " : "found ") + path;
}

Words paths_behind(const std::string& path, const Sight& sight) {
  if (!sight.needs_neighbours) return {path};
  const std::string folder = std::filesystem::path(path).parent_path();
  return {path, folder.empty() ? "." : folder};
}

}  // namespace

Looker::Looker(const Crew& crew) : crew_(crew) {
  for (const PluginInfo& plugin : crew.plugins) libraries_.push_back(plugin.path);
}

std::vector<Sight> Looker::look_at(std::span<const std::string> paths, bool are_named) {
  std::vector<Sight> sights(paths.size());
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (auto known = crew_.cache.find<Sight>(key_of_sight(paths[i], are_named), {paths[i]})) {
      sights[i] = std::move(*known);
      note_claims(sights[i]);
    } else {
      unknown.push_back(i);
    }
  }
  for (std::span<const std::size_t> waiting = unknown; !waiting.empty();) {
    look_at_next(paths, are_named, waiting, sights);
  }
  return sights;
}

// Answers are taken in the order of the paths, so that the number of workers decides nothing.
void Looker::look_at_next(std::span<const std::string> paths, bool are_named,
                          std::span<const std::size_t>& waiting, std::vector<Sight>& sights) {
  const std::size_t per_request =
      std::clamp<std::size_t>(waiting.size() / 8 / crew_.pool.cores(), 1, most_in_a_request);
  std::vector<LookRequest> requests;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    if (i % per_request == 0) requests.push_back({libraries_, crew_.options, {}, are_named});
    requests.back().paths.push_back(paths[waiting[i]]);
  }
  auto answers = crew_.pool.ask_all(requests, WorkerPool::Until::first_fault);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    auto* seen = std::get_if<Sights>(&answers[i]);
    for (std::size_t at = 0; at < requests[i].paths.size(); ++at) {
      if (libraries_ != requests[i].libraries) return;
      const std::string& path = requests[i].paths[at];
      Sight& sight = sights[waiting.front()];
      waiting = waiting.subspan(1);
      sight = seen ? std::move(seen->of_paths[at]) : look_with_care(path, are_named);
      note_claims(sight);
      if (seen && seen->lasting && libraries_.size() == crew_.plugins.size()) {
        crew_.cache.keep(key_of_sight(path, are_named), paths_behind(path, sight), sight);
      }
    }
  }
}

Sight Looker::look_with_care(const std::string& path, bool is_named) {
  LookRequest request{libraries_, crew_.options, {path}, is_named};
  std::vector<Failure> faults;
  Sight sight;
  while (true) {
    auto answer = crew_.pool.ask(request);
    if (auto* seen = std::get_if<Sights>(&answer)) {
      sight = std::move(seen->of_paths.front());
      break;
    }
    const Failure& failure = std::get<Failure>(answer);
    if (failure.library.empty()) {
      sight.errors.push_back(crew_.record_of(path, failure, ""));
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
  const Record fault = crew_.record_of(path, failure, failure.library);
  Faults& faults = faults_[failure.library];
  // What no other plugin takes may well be this one's.
  const bool is_lost = std::erase_if(sight.errors, [&](const Record& each) {
                         return each.input == fault.input &&
                                std::get<Error>(each.content).kind == ErrorKind::unclaimed;
                       }) > 0;
  if (is_lost || !sight.errors.empty()) {
    sight.errors.push_back(fault);
  } else if (faults.first_harmless.empty()) {
    faults.first_harmless = std::get<Error>(fault.content).reason;
  }
  if (++faults.count < most_faults_without_a_claim || have_claimed_.contains(failure.library))
    return;
  if (std::erase(libraries_, failure.library) == 0) return;
  sight.errors.push_back(error_record(
      path, ErrorKind::plugin_fault,
      fmt::format("the plugin {} is left out from here on: it {}, for the {}th time, and has "
                  "claimed nothing",
                  fault.plugin, failure.message, faults.count),
      fault.plugin));
}

void Looker::note_claims(const Sight& sight) {
  for (const Claim& claim : sight.claims) have_claimed_.insert(claim.library);
  for (const Unit& unit : sight.units) have_claimed_.insert(unit.library);
}

Words Looker::notes() const {
  Words notes;
  for (const auto& [library, faults] : faults_) {
    if (faults.first_harmless.empty()) continue;
    notes.push_back(faults.first_harmless + "; the other plugins went on without it");
  }
  return notes;
}

}  // namespace analyzer::fleet
