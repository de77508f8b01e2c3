#include "engine/locate_job.hpp"

#include <set>

#include "engine/analyse_job.hpp"
#include "plugin/abi_convert.hpp"

namespace analyzer {
namespace {

// Returns an entry's path with the names of the archive members appended.
std::string flat_path(const Address& address) {
  std::string path = address.path;
  for (const std::string& member : address.members) {
    if (!member.empty()) path = path_below(path, member);
  }
  return path;
}

}  // namespace

Located LocateJob::locate(const Library& library, WorkerContext& context) const {
  analyzer_call call{library.info(), options, context.tree, context.activity,
                     needs_of(selection, library.info())};
  std::vector<analyzer_claim> given;
  for (const Claim& claim : claims) {
    const std::uint64_t flags =
        (claim.forced ? ANALYZER_CLAIM_FORCED : 0) | (in_fleet ? ANALYZER_CLAIM_IN_FLEET : 0);
    given.push_back({sizeof(analyzer_claim), call.hold(call.tree.at(claim.address)),
                     to_abi(claim.input), flags});
  }
  call.invoke(Step::long_call, [&] {
    return library.descriptor().locate(&host_interface(), &call, given.data(), given.size());
  });
  return {std::move(call.units), std::move(call.rejected)};
}

std::vector<Skipped> skipped_by(const Located& located, const std::vector<Claim>& claims) {
  const std::string& plugin = claims.front().plugin;
  std::vector<Skipped> skipped;
  std::set<std::string> taken, whole_folders;
  for (const InputError& error : located.errors) {
    skipped.push_back({error.input, Skipped::error, error.message, plugin});
    taken.insert(error.input);
  }
  for (const Unit& unit : located.units) {
    for (const Address& entry : unit.entries) taken.insert(flat_path(entry));
    if (unit.entries.size() == 1) whole_folders.insert(flat_path(unit.entries[0]));
  }
  // A claim is accounted for if a unit or an error is at its path, below it, or around it.
  const auto is_taken = [&](std::string path) {
    const auto below = taken.lower_bound(path + '/');
    if (taken.contains(path) || (below != taken.end() && below->starts_with(path + '/')))
      return true;
    while (!whole_folders.contains(path) && path.find('/') != std::string::npos)
      path.resize(path.rfind('/'));
    return whole_folders.contains(path);
  };
  for (const Claim& claim : claims) {
    if (is_taken(flat_path(claim.address))) continue;
    skipped.push_back(
        {claim.path, Skipped::stray, plugin + " recognised it, but selected no run in it", plugin});
  }
  return skipped;
}

}  // namespace analyzer
