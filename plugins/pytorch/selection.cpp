#include "pytorch/selection.hpp"

#include <filesystem>
#include <map>
#include <set>

#include "pytorch/kineto.hpp"

namespace pytorch {
namespace {

// Whether files that were named one by one, as by a shell's `*`, are different ranks of one job.
bool are_ranks_of_one_job(std::span<const sdk::Entry> files) {
  std::set<sdk::Figure> ranks, world_sizes;
  for (const sdk::Entry& file : files) {
    const DistributedInfo info = peek_at_trace(file).value_or(DistributedInfo());
    world_sizes.insert(info.world_size);
    if (!info.rank || !ranks.insert(info.rank).second || world_sizes.size() > 1) return false;
  }
  return true;
}

// A fleet's input holds many jobs, so there each folder is a run.
std::optional<sdk::Entry> folder_of(const sdk::Call& call, const sdk::Claim& claim,
                                    bool was_named) {
  if (!was_named) return claim.in_fleet ? claim.entry.parent() : call.at_path(claim.input);
  const std::string parent = std::filesystem::path(claim.input).parent_path();
  return call.at_path(parent.empty() ? "." : parent);
}

// The traces that may form one run.
struct Gathering {
  sdk::Unit entries;  // the folder, and then the traces
  bool were_named;
};

}  // namespace

int probe(const sdk::Entry& entry) {
  return !entry.is_folder() && peek_at_trace(entry) ? ANALYZER_CONFIDENCE_LIKELY
                                                    : ANALYZER_CONFIDENCE_NONE;
}

std::vector<sdk::Unit> gather_ranks(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  std::vector<Gathering> gatherings;
  std::map<std::pair<bool, std::string_view>, std::size_t> by_folder;
  std::set<std::pair<std::size_t, std::string_view>> gathered;
  for (const sdk::Claim& claim : claims) {
    const bool was_named = claim.entry.path() == claim.input;
    const auto folder = folder_of(call, claim, was_named);
    if (claim.forced || !folder || !folder->is_folder()) {
      gatherings.push_back({{claim.entry}, false});
      continue;
    }
    const auto [known, is_new] = by_folder.try_emplace({was_named, folder->path()});
    // The same path again means that an input was repeated, which makes another run.
    if (is_new || gathered.contains({known->second, claim.entry.path()})) {
      known->second = gatherings.size();
      gatherings.push_back({{*folder}, was_named});
    }
    gathered.emplace(known->second, claim.entry.path());
    gatherings[known->second].entries.push_back(claim.entry);
  }
  std::vector<sdk::Unit> units;
  for (const auto& [entries, were_named] : gatherings) {
    const auto files = std::span(entries).subspan(1);
    if (were_named && (files.size() == 1 || !are_ranks_of_one_job(files))) {
      for (const sdk::Entry& file : files) units.push_back({file});
    } else {
      units.push_back(entries);
    }
  }
  return units;
}

}  // namespace pytorch
