#include "fleet.hpp"

#include <map>
#include <set>

#include "rank_folder.hpp"

namespace hccl {
namespace {

// The parts that lie in one folder.
struct Home {
  sdk::Entry folder;
  Entries parts;
};

// By the folder's path and a slash, so that those below one folder follow each other.
using Homes = std::map<std::string, Home>;
using Place = Homes::const_iterator;

std::string key_of(const sdk::Entry& folder) {
  std::string key(folder.path());
  return key.ends_with('/') ? key : key + '/';
}

sdk::Entry home_of(const sdk::Entry& part) {
  if (!part.is_folder()) return owner_of(part);
  const sdk::Entry folder = rank_folder_of(part);
  return folder.parent().value_or(folder);
}

std::string common_folder(Place first, Place end) {
  const std::string& path = first->first;
  const std::string shared(path.begin(), std::ranges::mismatch(path, std::prev(end)->first).in1);
  return shared.substr(0, shared.rfind('/') + 1);
}

bool are_one_run(Place first, Place end, const std::string& top) {
  if (std::next(first) == end) return true;
  std::set<Rank> elsewhere;
  for (auto home = first; home != end; ++home) {
    std::set<Rank> own;
    for (const sdk::Entry& part : home->second.parts) {
      if (!part.is_folder() && home->first == top) continue;
      const auto rank = part.is_folder() ? rank_of(rank_folder_of(part).list()) : std::nullopt;
      if (!rank || elsewhere.contains(*rank)) return false;
      own.insert(*rank);
    }
    elsewhere.merge(own);
  }
  return true;
}

sdk::Unit unit_of(Place first, Place end, const std::string& top) {
  sdk::Entry folder = first->second.folder;
  for (auto steps = std::ranges::count(first->first.substr(top.size()), '/'); steps > 0; --steps) {
    folder = folder.parent().value_or(folder);
  }
  sdk::Unit unit{folder};
  for (auto home = first; home != end; ++home) {
    unit.insert(unit.end(), home->second.parts.begin(), home->second.parts.end());
  }
  return unit;
}

void divide(Place first, Place end, std::vector<sdk::Unit>& units) {
  const std::string top = common_folder(first, end);
  if (are_one_run(first, end, top)) return units.push_back(unit_of(first, end, top));
  while (first != end) {
    auto next = std::next(first);
    if (first->first != top) {
      const std::string below = first->first.substr(0, first->first.find('/', top.size()) + 1);
      while (next != end && next->first.starts_with(below)) ++next;
    }
    divide(std::exchange(first, next), next, units);
  }
}

}  // namespace

std::vector<sdk::Unit> units_in_fleet(const Entries& parts) {
  Homes homes;
  for (const sdk::Entry& part : parts) {
    const sdk::Entry folder = home_of(part);
    homes.try_emplace(key_of(folder), Home{folder}).first->second.parts.push_back(part);
  }
  std::vector<sdk::Unit> units;
  if (!homes.empty()) divide(homes.begin(), homes.end(), units);
  return units;
}

}  // namespace hccl
