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

std::vector<sdk::Entry> visible_entries(const sdk::Entry& folder) {
  std::vector<sdk::Entry> entries = folder.list();
  std::erase_if(entries, [](const sdk::Entry& each) { return each.name().starts_with('.'); });
  return entries;
}

bool is_trace(const sdk::Entry& entry) { return !entry.is_folder() && peek_at_trace(entry); }

bool is_named_file(const sdk::Claim& claim) {
  return !claim.entry.is_folder() && claim.entry.path() == claim.input;
}

// Returns the folder whose traces form one run with the claimed ones.
std::optional<sdk::Entry> folder_of(const sdk::Call& call, const sdk::Claim& claim) {
  if (is_named_file(claim)) {
    const std::string parent = std::filesystem::path(claim.input).parent_path();
    return call.at_path(parent.empty() ? "." : parent);
  }
  // A fleet's input holds many jobs, so there each folder is a run.
  const auto own_folder = claim.entry.is_folder() ? claim.entry : claim.entry.parent();
  if (claim.in_fleet || claim.entry.path() == claim.input) return own_folder;
  // An archive that is piped in has no path to look up.
  const auto input = call.at_path(claim.input);
  return input && input->is_folder() ? input : own_folder;
}

// The traces that may form one run.
struct Gathering {
  sdk::Unit entries;  // the folder, and then the traces
  bool were_named;
};

}  // namespace

int probe(const sdk::Entry& entry) {
  if (!entry.is_folder())
    return is_trace(entry) ? ANALYZER_CONFIDENCE_LIKELY : ANALYZER_CONFIDENCE_NONE;
  // Claiming a folder whole spares the other plugins from probing its files. A mixed folder is not
  // claimed, since that would hide the other files from them.
  const std::vector<sdk::Entry> entries = visible_entries(entry);
  return !entries.empty() && std::ranges::all_of(entries, is_trace) ? ANALYZER_CONFIDENCE_LIKELY
                                                                    : ANALYZER_CONFIDENCE_NONE;
}

std::vector<sdk::Unit> gather_ranks(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  std::vector<Gathering> gatherings;
  std::map<std::pair<bool, std::string_view>, std::size_t> by_folder;
  std::set<std::pair<std::size_t, std::string_view>> gathered;
  for (const sdk::Claim& claim : claims) {
    const bool was_named = is_named_file(claim);
    const auto folder = folder_of(call, claim);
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
    sdk::Unit& entries = gatherings[known->second].entries;
    const sdk::Unit files =
        claim.entry.is_folder() ? visible_entries(claim.entry) : sdk::Unit{claim.entry};
    entries.insert(entries.end(), files.begin(), files.end());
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
