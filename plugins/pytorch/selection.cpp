#include "pytorch/selection.hpp"

#include <map>
#include <set>

#include "pytorch/kineto.hpp"

namespace pytorch {
namespace {

using Units = std::vector<sdk::Unit>;

bool is_trace(const sdk::Entry& entry) { return !entry.is_folder() && peek_at_trace(entry); }

std::vector<sdk::Entry> visible_entries(const sdk::Entry& folder) {
  std::vector<sdk::Entry> entries = folder.list();
  std::erase_if(entries, [](const sdk::Entry& each) { return each.name().starts_with('.'); });
  return entries;
}

// Traces that belong to one job, because they lie directly in one folder or were named as one file.
struct Place {
  std::vector<sdk::Entry> folders;  // from the outermost that may hold a run, down to its own
  std::vector<sdk::Entry> traces{};
  std::set<std::int64_t> ranks{};
  sdk::Figure world_size{};

  void peek() {
    for (const sdk::Entry& each : traces) {
      const DistributedInfo info = peek_at_trace(each).value_or(DistributedInfo());
      ranks.insert(info.rank.value_or(0));
      world_size = std::max(world_size, info.world_size);
    }
  }
};

using Places = std::vector<const Place*>;

bool are_one_job(const Places& places) {
  std::set<std::int64_t> ranks;
  for (const Place* each : places) {
    const std::size_t known = ranks.size();
    ranks.insert(each->ranks.begin(), each->ranks.end());
    if (ranks.size() < known + each->ranks.size() || each->world_size != places.front()->world_size)
      return false;
  }
  return true;
}

sdk::Unit unit_of(const sdk::Entry& folder, const Places& places) {
  sdk::Unit unit{folder};
  for (const Place* each : places)
    unit.insert(unit.end(), each->traces.begin(), each->traces.end());
  return unit;
}

// The places share their folders down to `depth`. A job may have a folder for each server or rank,
// so the places stay together unless they repeat a rank or differ in their number of ranks.
void add_runs(const Places& places, std::size_t depth, Units& units) {
  Places own;
  std::map<std::string_view, Places> by_subfolder;
  for (const Place* each : places) {
    const bool is_deeper = each->folders.size() > depth + 1;
    (is_deeper ? by_subfolder[each->folders[depth + 1].path()] : own).push_back(each);
  }
  const sdk::Entry& folder = places.front()->folders[depth];
  if (own.size() + by_subfolder.size() > 1 && are_one_job(places))
    return units.push_back(unit_of(folder, places));
  if (!own.empty()) units.push_back(unit_of(folder, own));
  for (const auto& [path, inner] : by_subfolder) add_runs(inner, depth + 1, units);
}

Places peeked_at(std::vector<Place>& places) {
  Places all;
  for (Place& each : places) {
    if (places.size() > 1) each.peek();
    all.push_back(&each);
  }
  return all;
}

// Returns the folders from the input down to the claimed one, or to that of the claimed file.
std::vector<sdk::Entry> folders_around(const sdk::Claim& claim,
                                       const std::optional<sdk::Entry>& input) {
  std::vector<sdk::Entry> folders;
  // The chain of parents ends at an archive.
  for (auto each = claim.entry.is_folder() ? claim.entry : claim.entry.parent(); each;
       each = each->parent()) {
    if (input && each->path().size() <= input->path().size()) break;
    folders.push_back(*each);
  }
  if (input) folders.push_back(*input);
  std::ranges::reverse(folders);
  return folders;
}

// `claims` are all those within one input that is a folder or an archive.
void add_runs_of_input(const sdk::Call& call, std::span<const sdk::Claim> claims, Units& units) {
  std::vector<Place> places;
  std::map<std::string_view, std::size_t> by_folder;
  std::optional<sdk::Entry> input = call.at_path(claims.front().input);
  if (input && !input->is_folder()) input.reset();
  for (const sdk::Claim& claim : claims) {
    const std::vector<sdk::Entry> folders = folders_around(claim, input);
    if (folders.empty()) {
      units.push_back({claim.entry});
      continue;
    }
    const auto [known, is_new] = by_folder.try_emplace(folders.back().path(), places.size());
    if (is_new) places.push_back({folders});
    const sdk::Unit found =
        claim.entry.is_folder() ? visible_entries(claim.entry) : sdk::Unit{claim.entry};
    std::ranges::copy(found, std::back_inserter(places[known->second].traces));
  }
  if (places.empty()) return;
  const std::size_t earlier = units.size();
  add_runs(peeked_at(places), 0, units);
  // A single run is named after the input, however deep inside it the run lies.
  if (units.size() == earlier + 1 && !claims.front().in_fleet)
    units.back().front() = places.front().folders.front();
}

// Files that were named one by one, as by a shell's `*`, are one run if they are of one job.
void add_runs_of_named_files(const sdk::Call& call, std::span<const sdk::Claim> claims,
                             Units& units) {
  std::vector<Place> places;
  std::string_view common = claims.front().input;
  for (const sdk::Claim& claim : claims) {
    places.push_back({{}, {claim.entry}});
    common = common.substr(0, std::ranges::mismatch(common, claim.input).in1 - common.begin());
  }
  const std::size_t slash = common.rfind('/');
  const auto folder = call.at_path(
      slash == std::string_view::npos ? "." : common.substr(0, std::max<std::size_t>(slash, 1)));
  const Places all = peeked_at(places);
  if (all.size() > 1 && folder && are_one_job(all)) return units.push_back(unit_of(*folder, all));
  for (const sdk::Claim& claim : claims) units.push_back({claim.entry});
}

bool is_named_file(const sdk::Claim& claim) {
  return !claim.forced && !claim.entry.is_folder() && claim.entry.path() == claim.input;
}

}  // namespace

int probe(const sdk::Entry& entry) {
  // Claiming a folder whole spares the other plugins from probing its files. A mixed folder is not
  // claimed, since that would hide the other files from them.
  const sdk::Unit files = entry.is_folder() ? visible_entries(entry) : sdk::Unit{entry};
  return !files.empty() && std::ranges::all_of(files, is_trace) ? ANALYZER_CONFIDENCE_LIKELY
                                                                : ANALYZER_CONFIDENCE_NONE;
}

Units gather_ranks(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  Units units;
  for (auto first = claims.begin(), end = first; first != claims.end(); first = end) {
    end = std::find_if_not(first + 1, claims.end(), [&](const sdk::Claim& each) {
      if (is_named_file(*first)) return is_named_file(each);
      // The same path again means that the input was repeated.
      return each.input == first->input && each.entry.path() != first->entry.path();
    });
    if (first->forced) {
      units.push_back({first->entry});
    } else if (is_named_file(*first)) {
      add_runs_of_named_files(call, {first, end}, units);
    } else {
      add_runs_of_input(call, {first, end}, units);
    }
  }
  return units;
}

}  // namespace pytorch
