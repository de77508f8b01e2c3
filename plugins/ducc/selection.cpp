#include "ducc/selection.hpp"

#include <map>

#include <fmt/format.h>

namespace ducc {
namespace {

sdk::Entry history_at_home(const sdk::Call& call, const Options& options, std::string_view id) {
  const std::string path =
      fmt::format("{}/history/jobs/{}.dwj", options.ducc_home.value_or(""), id);
  const auto file = options.ducc_home ? call.at_path(path) : std::nullopt;
  if (file && !file->is_folder()) return *file;
  if (!options.job_id && !sdk::whole_number(id)) {
    throw sdk::Error(
        "it needs the job's .dwj file, and no folder's name gives the job's id: give --job and set "
        "DUCC_HOME, or give that file as INPUT");
  }
  if (!options.ducc_home) {
    throw sdk::Error(fmt::format(
        "it needs history/jobs/{}.dwj: set DUCC_HOME or --ducc-home, or give that file as INPUT",
        id));
  }
  throw sdk::Error(fmt::format(
      "there is no {}; DUCC writes it when the job ends, unless its history is in a database",
      path));
}

std::vector<sdk::Unit> job_of_options(const sdk::Call& call, const Options& options) {
  const std::string path =
      options.log_folder ? *options.log_folder + "/" + *options.job_folder : *options.job_folder;
  if (const auto folder = call.at_path(path)) return {{*folder}};
  const std::string no_folder = path + ": no such folder";
  if (!options.wants_history()) throw sdk::Error(no_folder);
  // The history file may still exist after the logs were deleted.
  const sdk::Entry history = history_at_home(call, options, *options.job_id);
  if (options.summary || options.workitems) call.reject(sdk::Error(no_folder));
  return {{history}};
}

// With an INPUT, --job picks one of its jobs, or says which job a renamed folder is.
void keep_job(std::vector<sdk::Claim>& claims, std::string_view id) {
  const auto id_of = [](const sdk::Claim& claim) { return job_id_in(claim.entry.name()); };
  if (claims.size() == 1 && (claims[0].forced || !sdk::whole_number(id_of(claims[0])))) return;
  std::erase_if(claims, [&](const sdk::Claim& claim) { return id_of(claim) != id; });
  if (claims.empty()) throw sdk::Error(fmt::format("the INPUT holds no job {}", id));
}

// The claims within one INPUT that have the same job id, keyed by path.
using ClaimsByPath = std::multimap<std::string_view, sdk::Entry>;

// Returns the history file for a job's folder, or the reverse. Ids repeat across installations and
// copies, so the two pair up only if no third claim with that id is as near in the folder tree.
std::optional<sdk::Entry> find_partner(const sdk::Entry& entry, const ClaimsByPath& same_id) {
  for (std::string_view folder = entry.path(); !folder.empty();) {
    folder = folder.substr(0, folder.substr(0, folder.size() - 1).rfind('/') + 1);
    std::vector<sdk::Entry> near;
    for (auto each = same_id.lower_bound(folder);
         each != same_id.end() && each->first.starts_with(folder) && near.size() < 3; ++each) {
      near.push_back(each->second);
    }
    if (near.size() < 2) continue;
    const bool is_pair = near.size() == 2 && std::ranges::any_of(near, is_named_like_history) &&
                         std::ranges::any_of(near, &sdk::Entry::is_folder);
    if (!is_pair) break;
    return near[near[0].path() == entry.path() ? 1 : 0];
  }
  return std::nullopt;
}

// If the INPUT has both a job's folder and its history file, they become one unit and not two.
std::vector<sdk::Unit> with_their_histories(const std::vector<sdk::Claim>& claims) {
  std::map<std::pair<std::string_view, std::string_view>, ClaimsByPath> by_job;
  // A backup such as 7.dwj.bak is never paired.
  const auto can_pair = [](const sdk::Entry& each) {
    return each.is_folder() || is_named_like_history(each);
  };
  for (const sdk::Claim& claim : claims) {
    if (!can_pair(claim.entry)) continue;
    by_job[{claim.input, job_id_in(claim.entry.name())}].emplace(claim.entry.path(), claim.entry);
  }
  std::vector<sdk::Unit> units;
  for (const sdk::Claim& claim : claims) {
    const ClaimsByPath& same_id = by_job[{claim.input, job_id_in(claim.entry.name())}];
    const auto other = can_pair(claim.entry) ? find_partner(claim.entry, same_id) : std::nullopt;
    if (!other) {
      units.push_back({claim.entry});
    } else if (claim.entry.is_folder()) {
      units.push_back({claim.entry, *other});
    }
  }
  return units;
}

}  // namespace

std::vector<sdk::Unit> select_jobs(const sdk::Call& call, const std::vector<sdk::Claim>& claims) {
  const Options options(call);
  if (claims.empty()) return job_of_options(call, options);
  if (options.log_folder) throw sdk::UsageError("give either --directory or an INPUT");
  std::vector<sdk::Claim> kept = claims;
  if (options.job_id) keep_job(kept, *options.job_id);
  return with_their_histories(kept);
}

sdk::Entry find_history(const sdk::Call& call, const Options& options, const sdk::Unit& unit) {
  if (unit.size() > 1) return unit.back();
  const sdk::Entry& input = unit.front();
  const auto folder = input.is_folder() ? input : input.parent();
  std::string_view id = folder ? job_id_in(folder->name()) : "";
  if (options.job_id) id = *options.job_id;
  if (input.is_folder()) {
    const std::vector<sdk::Entry> copies = JobFolder(input).histories();
    for (const sdk::Entry& copy : copies) {
      const bool is_only_choice = copies.size() == 1 && !sdk::whole_number(id);
      if (is_only_choice || job_id_in(copy.name()) == id) return copy;
    }
  }
  return history_at_home(call, options, id);
}

}  // namespace ducc
